#include "moot/host/service.hpp"

#include <cmath>
#include <unordered_set>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/cells.hpp"
#include "live/service/drift_window.hpp"
#include "live/service/fair_lock.hpp"
#include "live/service/journalled_stream.hpp"
#include "live/stream/stream_state.hpp"

namespace moot {
namespace {

/// Ids and labels are kept in memory and in the checkpoint.
void require_short_text(std::string_view text, const char* what) {
  constexpr std::size_t most_bytes = 1024;
  if (text.empty()) fail("the {} is empty", what);
  if (text.size() > most_bytes) fail("the {} is longer than {} bytes", what, most_bytes);
  if (text.find('\0') != text.npos) fail("the {} holds a zero byte", what);
}

/// A change of more rows or labels than this could keep predictions waiting.
constexpr std::size_t few_items = 16;

/// The counts and scores of a Status.
Service::Status status_of(const Model& model, const ServiceTally& tally) {
  double weight = 0;
  double errors = 0;
  double log_loss = 0;
  for (const auto& [row_weight, error, loss] : tally.latest) {
    weight += row_weight;
    errors += error;
    log_loss += loss;
  }
  return {.observed = tally.observed,
          .learnt = model.learns() ? tally.labelled : 0,
          .pending = model.open_tickets(),
          .expired = model.expired_tickets(),
          .drifts = model.drifts(),
          .scored = tally.latest.size(),
          .accuracy = weight > 0 ? 1 - errors / weight : NAN,
          .log_loss = weight > 0 ? log_loss / weight : NAN,
          .labelled = tally.labelled};
}

/// True if it, or a system nested in it, may refit a member.
bool may_refit(const Model& model) {
  bool may = false;
  each_entry(team_of(model).spec(),
             [&](const TeamEntry& entry) { may = may || entry.renew || entry.adapts; });
  return may;
}

}  // namespace

struct Service::State {
  /// The last whole state, which answers while a change is under way.
  struct Snapshot {
    Model model;
    Service::Status status;
  };

  State(std::string model_path, const Registry& plugins)
      : path(std::move(model_path)), registry(plugins) {}

  [[nodiscard]] const Model& model() const {
    if (!live) return *frozen;
    if (snapshot) return snapshot->model;
    if (live->is_lost()) fail<Unavailable>("a failed change could not be undone; restart");
    return *live->stream().model();
  }

  JournalledStream& learner() {
    if (!live)
      fail<WrongCall>("this server only predicts; to learn it needs {}", option("checkpoint"));
    return *live;
  }

  /// Changes nothing in the model, so it also finds a bad row before any row is observed.
  Answers answer(JsonRows& rows, Absent absent) {
    const Model& current = model();
    const Rows bound = rows.bind(current, absent);
    Answers answers{current.classes(), std::vector<double>(rows.size() * current.classes().size()),
                    current.decision(), rows.warnings()};
    std::size_t unseen_cells = 0;
    try {
      current.predict(bound,
                      {.probabilities = answers.probabilities.data(), .unseen = &unseen_cells});
    } catch (const Error&) {
      name_refused_row(bound);
      throw;
    }
    unseen += unseen_cells;
    drift.add(current.schema(), bound);
    return answers;
  }

  /// Throws for the first row that fails alone. As in a stream, one that a component refuses is a
  /// bad row.
  void name_refused_row(const Rows& rows) const {
    const std::size_t width = model().schema().inputs.size();
    for (std::size_t r = 0; r < rows.count; ++r) {
      try {
        (void)model().predict(Rows{1, rows.values + r * width, rows.texts + r * width});
      } catch (const Interrupted&) {
        throw;
      } catch (const Error& problem) {
        fail("rows[{}]: {}", r, problem.what());
      }
    }
  }

  /// What a change may do, as far as that can be told beforehand.
  struct Extent {
    bool is_long = false;
    bool may_add_class = false;
  };

  /// Has predictions go on from a snapshot while it lives.
  class Interim {
   public:
    Interim(State& state, bool may_add_class)
        : state_(state),
          other_(std::make_unique<Snapshot>(
              Snapshot{snapshot_of(state.model(), may_add_class),
                       status_of(state.model(), state.learner().tally())})) {
      swap();
    }
    Interim(const Interim&) = delete;
    Interim& operator=(const Interim&) = delete;
    ~Interim() { swap(); }

   private:
    void swap() {
      const auto alone = state_.access.write();
      state_.snapshot.swap(other_);
    }

    State& state_;
    std::unique_ptr<Snapshot> other_;
  };

  /// Runs `check`, which returns an Extent, and then `apply`, and waits for the disk. No prediction
  /// sees a part of the change: it waits for a short one, and is answered beside a long one.
  template <class Check, class Apply>
  void change(const Check& check, const Apply& apply) {
    JournalledStream& stream = learner();
    {
      const std::scoped_lock turn(writer);
      const Extent extent = check();
      stream.prepare_for_change();
      if (extent.is_long) {
        const Interim interim(*this, extent.may_add_class);
        apply(stream);
      } else {
        const auto alone = access.write();
        apply(stream);
      }
      stream.save_if_due();
    }
    // Sync even if nothing changed: a label that is refused as a repeat must not be lost
    // afterwards.
    stream.sync();
  }

  const std::string path;
  const Registry registry;
  // One of the two.
  std::optional<Model> frozen;
  std::optional<JournalledStream> live;
  std::unique_ptr<Snapshot> snapshot;
  /// Held for the whole of a change or a save. Its holder may read the model without `access`.
  std::mutex writer;
  FairLock access;
  std::atomic<std::uint64_t> unseen{0};
  DriftWindow drift;
};

Service::Service(const std::string& model, const Registry& registry, const ServiceOptions& options)
    : state_(std::make_unique<State>(model, registry)) {
  if (!options.checkpoint.empty()) {
    state_->live.emplace(model, registry, options);
    return;
  }
  if (options.max_pending || !options.classes.empty()) {
    fail<WrongCall>("{} needs {}", option(options.max_pending ? "max-pending" : "classes"),
                    option("checkpoint"));
  }
  reload();
}

Service::~Service() = default;

Service::Answers Service::predict(std::span<const std::string> rows, Absent absent) const {
  JsonRows parsed(rows);
  const auto shared = state_->access.read();
  return state_->answer(parsed, absent);
}

Service::Answers Service::observe(std::span<const std::string> rows,
                                  std::span<const std::string> ids) {
  if (ids.size() != rows.size()) fail("ids: has {} items for {} rows", ids.size(), rows.size());
  std::unordered_set<std::string_view> taken;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    at_item("ids", i, [&] {
      require_short_text(ids[i], "id");
      if (!taken.insert(ids[i]).second) fail("the id {} comes twice", shown(ids[i]));
    });
  }
  JsonRows parsed(rows);
  Answers answers;
  state_->change(
      [&] {
        answers = state_->answer(parsed, Absent::missing);
        // A row can also end the delay of a label that `moot stream` has left held back.
        const bool holds_labels = state_->learner().stream().state().running->holds_labels();
        return State::Extent{rows.size() > few_items || holds_labels, holds_labels};
      },
      [&](JournalledStream& stream) {
        answers.probabilities = stream.observe(rows, parsed, ids);
        answers.classes = stream.stream().classes();
      });
  return answers;
}

std::size_t Service::learn(std::span<const Label> labels, std::vector<std::string>* new_classes) {
  std::vector<Label> cleaned(labels.begin(), labels.end());
  State::Extent extent;
  const auto check = [&](Label& item) {
    item.label = std::string(trimmed(item.label));
    require_short_text(item.id, "id");
    require_short_text(item.label, "label");
    const Model& model = state_->model();
    if (std::ranges::count(model.classes(), item.label) > 0) return;
    if (marks_missing(item.label) ||
        std::ranges::count(model.schema().missing_markers, item.label) > 0) {
      fail("the label {} marks a missing cell, and is no class", shown(item.label));
    }
    state_->live->stream().state().running->check_label(item.label);
    extent.may_add_class = extent.may_add_class || model.find_class(item.label) < 0;
  };
  std::size_t learnt = 0;
  state_->change(
      [&] {
        for (std::size_t i = 0; i < cleaned.size(); ++i)
          at_item("labels", i, [&] { check(cleaned[i]); });
        extent.is_long = cleaned.size() > few_items || may_refit(state_->model());
        return extent;
      },
      [&](JournalledStream& stream) {
        const auto known = std::ssize(stream.stream().classes());
        learnt = stream.learn(cleaned);
        const std::vector<std::string>& classes = stream.stream().classes();
        if (new_classes != nullptr) new_classes->assign(classes.begin() + known, classes.end());
      });
  return learnt;
}

void Service::save() {
  const std::scoped_lock turn(state_->writer);
  state_->learner().save();
}

void Service::reload() {
  if (learns()) fail<WrongCall>("a server that learns goes on from its checkpoint alone");
  const std::scoped_lock turn(state_->writer);
  std::optional<Model> model = Model::load(state_->path, state_->registry);
  const auto alone = state_->access.write();
  state_->frozen.swap(model);
  state_->drift.clear();
}

bool Service::learns() const { return state_->live.has_value(); }

bool Service::is_ready() const { return !learns() || !state_->live->is_broken(); }

Service::Signature Service::signature() const {
  const auto shared = state_->access.read();
  const Model& model = state_->model();
  std::vector<Schema::Input> inputs = model.schema().inputs;
  std::erase_if(inputs, is_derived<Schema::Input>);
  return {std::move(inputs), model.classes(), model.decision().gives_sets(), model.learns()};
}

Service::Status Service::status() const {
  const auto shared = state_->access.read();
  const Model& model = state_->model();
  Status status = state_->snapshot
                      ? state_->snapshot->status
                      : status_of(model, learns() ? state_->live->tally() : ServiceTally());
  status.unseen_categories = state_->unseen;
  status.columns = state_->drift.columns(model.schema());
  return status;
}

}  // namespace moot
