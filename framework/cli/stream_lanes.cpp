#include "cli/stream_lanes.hpp"

#include "base/fail.hpp"
#include "cli/common_flags.hpp"
#include "cli/read_flags.hpp"
#include "model/model_state.hpp"

namespace moot::cli {
namespace {

constexpr std::size_t default_warmup = 200;

bool trains_on_the_stream(const System& system) {
  return std::ranges::any_of(system.spec().team, [](const TeamEntry& entry) {
    return entry.data.empty() && entry.classifier.component->classifier.fit != nullptr;
  });
}

std::vector<Model> fit_on_warmup(const std::vector<System>& systems, const Dataset& data,
                                 const Arguments& arguments) {
  const RowNumbers rows = first_rows(data.rows());
  TeamJob job{data, rows, seed_of(arguments), arguments.list("classes")};
  job.pool_claims(systems);
  std::vector<Model> models;
  for (const System& system : systems) {
    job.validate = system.spec().needs_validation();
    models.push_back(fit_model(system, fit_team(system, job)));
  }
  return models;
}

}  // namespace

Rows Lane::pick(const Rows& row) {
  if (inputs.empty()) return row;
  values.clear();
  texts.clear();
  for (const std::size_t input : inputs) {
    values.push_back(row.values[input]);
    texts.push_back(row.texts != nullptr ? row.texts[input] : nullptr);
  }
  return {1, values.data(), texts.data()};
}

Lanes::Lanes(const Arguments& arguments, const std::function<void()>& on_wait,
             const std::function<void(const RowError&)>& on_bad_row) {
  const Registry registry = registry_of(arguments);
  const std::vector<std::string> names(arguments.operands.begin(), arguments.operands.end() - 1);
  const std::string& path = arguments.operands.back();
  std::vector<std::optional<Model>> loaded(names.size());
  std::vector<std::string> unfitted;
  const Schema* trained = nullptr;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (is_model_file(names[i])) {
      trained = &loaded[i].emplace(Model::load(names[i], registry)).schema();
    } else {
      unfitted.push_back(names[i]);
    }
  }
  if (unfitted.empty() && arguments.has("set"))
    throw UsageError("--set cannot change a fitted MODEL");
  const std::vector<System> systems = load_systems(unfitted, registry, arguments.list("set"));
  const bool needs_rows = trained == nullptr && std::ranges::any_of(systems, trains_on_the_stream);
  warmup = arguments.integer("warmup", needs_rows ? default_warmup : 0);
  if (trained != nullptr && warmup > 0) throw UsageError("with a MODEL, --warmup is 0");

  ReadOptions options = read_options(arguments);
  if (arguments.has("id")) options.ignore.push_back(arguments.text("id"));
  reader = std::make_unique<RowReader>(path, options, trained, on_wait);
  if (arguments.has("id")) id_column = reader->find(arguments.text("id"));
  std::vector<Model> fitted;
  std::string latest;
  if (!systems.empty()) {
    const Dataset data = reader->take(warmup, on_bad_row, id_column);
    if (data.rows() + data.unlabelled < warmup) {
      fail("{}: ends after {} rows, within the warm-up of {}; lower --warmup", data.source,
           data.rows() + data.unlabelled, warmup);
    }
    fitted = fit_on_warmup(systems, data, arguments);
    if (data.rows() > 0) latest = data.classes[data.labels.back()];
  }

  std::optional<std::uint64_t> delay;
  if (arguments.has("delay")) delay = arguments.integer("delay", 0);
  for (std::size_t i = 0, next = 0; i < names.size(); ++i) {
    Model model = std::move(loaded[i] ? *loaded[i] : fitted[next++]);
    for (const std::string& label : arguments.list("classes")) model.add_class(label);
    if (arguments.has("max-pending"))
      model.set_ticket_limit(arguments.integer("max-pending", 0, 1));
    all.push_back({names[i], StreamRunner(std::move(model), delay)});
    if (!latest.empty()) all.back().runner.set_latest_label(latest);
  }
  settle_id_column();
  select_inputs();
}

void Lanes::settle_id_column() {
  for (const Lane& lane : all) {
    if (!id_column && !lane.runner.id_column().empty())
      id_column = reader->find(lane.runner.id_column());
  }
  for (Lane& lane : all) lane.runner.set_id_column(id_column ? reader->name(*id_column) : "");
}

void Lanes::select_inputs() {
  Schema wanted = all[0].runner.model().schema();
  for (std::size_t i = 1; i < all.size(); ++i) {
    for (const Schema::Input& input : all[i].runner.model().schema().inputs) {
      const std::size_t at = std::ranges::find(wanted.inputs, input.name, &Schema::Input::name) -
                             wanted.inputs.begin();
      if (at == wanted.inputs.size()) wanted.inputs.push_back(input);
      if (wanted.inputs[at].type != input.type) {
        fail("{}: reads '{}' as another type than the other systems do", all[i].name, input.name);
      }
      all[i].inputs.push_back(at);
    }
  }
  reader->select(wanted);
}

}  // namespace moot::cli
