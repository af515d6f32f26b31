#include "moot/host/stream.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "data/labels.hpp"
#include "live/stream/saved_bytes.hpp"
#include "live/stream/stream_state.hpp"
#include "system/model/model_fit.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

/// These start the bytes of a stream that has rows of its warm-up. The digit is the layout's
/// version.
constexpr std::string_view warm_up_magics[] = {"moot warm-up 1\n", "moot warm-up 2\n"};
constexpr std::uint32_t warm_up_version = std::size(warm_up_magics);

void require_label(std::string_view label) {
  if (label.empty()) fail("a label cannot be empty");
}

/// A column that was empty may yet turn out to hold anything. So a system that adapts takes it as
/// texts, which its refitted members then type for themselves.
Model fit_on_warm_up(const System& system, const Dataset& rows, FitSettings settings) {
  constexpr WholeFit how{.is_warm_up = true};
  if (!system.spec().adapts())
    return fit_whole_model(system, WeightedRows::of(rows), settings, how);
  Dataset data = rows;
  for (Column& column : data.columns) {
    const bool is_open = column.used && !column.is_date && !column.form.words_are_missing;
    if (is_open && data.rows() > 0 && column.missing == data.rows() && !system.needs_spellings())
      column.type = ColumnType::text;
  }
  settings.classes_are = FitSettings::Classes::added_or_unnamed;
  return fit_whole_model(system, WeightedRows::of(data), settings, how);
}

}  // namespace

Stream::Stream(System system, const StreamOptions& options)
    : state_(std::make_unique<State>(options)) {
  state_->system = std::move(system);
}

Stream::Stream(Model model, const StreamOptions& options)
    : state_(std::make_unique<State>(options)) {
  if (const std::string& waiting = notes_of(model).warm_up; !waiting.empty())
    load_bytes(state_->warm_up, waiting, model.system().source(), warm_up_version);
  state_->running.emplace(std::move(model), options);
}

Stream::Stream(Stream&& other) noexcept = default;
Stream& Stream::operator=(Stream&& other) noexcept = default;
Stream::~Stream() = default;

std::vector<Stream> Stream::warmed_up(std::span<const System> systems, const Dataset& data,
                                      const StreamOptions& options) {
  FitSettings settings{options.seed, options.classes};
  settings.pool_claims(systems, data);
  std::vector<Stream> streams;
  for (const System& system : systems) {
    const Stream& stream = streams.emplace_back(fit_on_warm_up(system, data, settings), options);
    if (data.rows() > 0) stream.state_->running->set_latest_label(data.classes[data.labels.back()]);
  }
  return streams;
}

bool Stream::State::is_running(const NamedRow& row) {
  if (running) return true;
  const std::span<const System> alone(&*system, 1);
  if (!warm_up.has_enough(warm_up_length(alone, options))) return false;
  running = std::move(
      warmed_up(alone, warm_up.dataset(row, system->spec().adapts()), options)[0].state_->running);
  warm_up.drop_examples();
  system.reset();
  return true;
}

Rows Stream::State::bind(const NamedRow& row) {
  return binder.bind(row, team_of(running->model()));
}

Rows Stream::State::take_in(const NamedRow& row) {
  const Rows bound = bind(row);
  bool has_grown = false;
  for (const std::size_t cell : binder.new_cells()) {
    const bool has_value =
        !std::isnan(row.values[cell]) || (row.texts != nullptr && row.texts[cell] != nullptr);
    if (has_value && running->add_late_column(row.names[cell])) has_grown = true;
  }
  return has_grown ? bind(row) : bound;
}

Model& Stream::State::annotated_model() {
  Model& model = running->annotated_model();
  notes_of(model).warm_up = warm_up.open_tickets() > 0 ? saved_bytes(warm_up, warm_up_version) : "";
  return model;
}

const Model* Stream::model() const { return state_->running ? &state_->running->model() : nullptr; }

const std::vector<std::string>& Stream::classes() const {
  return model() ? model()->classes() : state_->warm_up.classes();
}

std::int32_t Stream::find_class(std::string_view label) const {
  return moot::find_class(classes(), label);
}

StreamScores Stream::scores() const {
  return state_->running ? state_->running->score().totals() : StreamScore().totals();
}

std::vector<Figure> Stream::metrics(const std::string& positive) const {
  return state_->running ? state_->running->score().metrics(*model(), positive)
                         : std::vector<Figure>();
}

void Stream::set_label_type(LabelType type) { state_->warm_up.set_label_type(type); }

std::span<const double> Stream::predict(const NamedRow& row) {
  if (!state_->is_running(row)) return state_->warm_up.shares();
  state_->predicted.resize(classes().size());
  std::size_t unseen = 0;
  const Rows bound = state_->bind(row);
  model()->predict(bound, {.probabilities = state_->predicted.data(), .unseen = &unseen});
  if (unseen > 0 && !model()->system().spec().adapts())
    model()->warn_of_inputs(bound, "the stream");
  return state_->predicted;
}

Stream::Answer Stream::observe(const NamedRow& row) {
  if (state_->is_running(row)) return observe(state_->take_in(row));
  return {state_->warm_up.issue(KeptRow(row)), state_->warm_up.shares()};
}

Stream::Answer Stream::observe(const Rows& row) {
  if (!state_->running) fail<WrongCall>("during the warm-up, the cells of a row need names");
  const auto [ticket, probabilities] = state_->running->observe(row);
  return {static_cast<std::int64_t>(ticket), probabilities};
}

void Stream::learn(const NamedRow& row, std::string_view label) {
  require_label(label);
  if (state_->is_running(row)) {
    state_->running->check_label(label);
    learn(observe(row).ticket, label);
    return;
  }
  state_->warm_up.add(KeptRow(row), label);
  state_->is_running(row);
}

bool Stream::learn(std::int64_t ticket, std::string_view label) {
  require_label(label);
  if (ticket > 0) return state_->running && state_->running->learn(ticket, label);
  const KeptRow* early = state_->warm_up.find(ticket);
  if (early == nullptr) return false;
  const double weight = state_->warm_up.weight_of(ticket);
  KeptRow(*early).lend([&](const NamedRow& row) {
    if (state_->is_running(row)) {
      state_->running->learn_unscored(state_->bind(row), label, weight);
    } else {
      state_->warm_up.add(*early, label, weight);
    }
    state_->warm_up.close(ticket);
    state_->is_running(row);
  });
  return true;
}

void Stream::weigh(std::int64_t ticket, double row_weight) {
  check_row_weight(row_weight);
  if (ticket < 0) state_->warm_up.weigh(ticket, row_weight);
  if (ticket > 0 && state_->running) state_->running->weigh(ticket, row_weight);
}

void Stream::await(std::int64_t ticket, std::string_view id) {
  if (ticket < 0) return state_->warm_up.await(ticket, id);
  if (!state_->running) return;
  state_->warm_up.close(state_->warm_up.ticket_of(id));
  state_->running->await(ticket, id);
}

bool Stream::deliver(std::string_view id, std::string_view label) {
  require_label(label);
  if (const std::int64_t early = state_->warm_up.ticket_of(id)) return learn(early, label);
  return state_->running && state_->running->deliver(id, label);
}

void Stream::discard(std::int64_t ticket) {
  if (ticket < 0) return state_->warm_up.close(ticket);
  if (state_->running) state_->running->discard(ticket);
}

void Stream::save(const std::string& path) {
  if (!state_->running) fail<WrongCall>("there is no model until the warm-up is over");
  state_->annotated_model().save(path);
}

std::string Stream::bytes() {
  if (state_->running) return state_->annotated_model().bytes();
  std::string all(warm_up_magics[warm_up_version - 1]);
  std::string no_model;
  const moot_writer writer = Archive::appender(all);
  Archive{&writer, warm_up_version}(state_->warm_up, no_model);
  return all;
}

Stream Stream::from_bytes(std::string_view bytes, const Registry& registry,
                          const std::optional<System>& system, const StreamOptions& options) {
  const auto* magic = std::ranges::find_if(
      warm_up_magics, [&](std::string_view start) { return bytes.starts_with(start); });
  if (magic == std::end(warm_up_magics)) return Stream(Model::from_bytes(bytes, registry), options);
  const auto version = static_cast<std::uint32_t>(1 + (magic - warm_up_magics));
  bytes.remove_prefix(magic->size());
  WarmUp warm_up(options);
  std::string model_bytes;
  try {
    Archive{moot_bytes{bytes.data(), bytes.size()}, version}(warm_up, model_bytes);
  } catch (const std::runtime_error& problem) {
    fail("the stream: {}", problem.what());
  }
  if (model_bytes.empty() && !system)
    fail<WrongCall>("a stream within its warm-up needs its system");
  Stream stream = model_bytes.empty() ? Stream(*system, options)
                                      : Stream(Model::from_bytes(model_bytes, registry), options);
  stream.state_->warm_up = std::move(warm_up);
  return stream;
}

}  // namespace moot
