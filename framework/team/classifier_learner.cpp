#include "team/classifier_learner.hpp"

#include "base/fail.hpp"
#include "team/training_set.hpp"

namespace moot {

void ClassifierLearner::create_transforms() {
  const Team& team = place_.team;
  const std::vector<TransformStep>& steps = team.own_transforms_of(entry_);
  if (steps.empty() || !Preparation::would_change(steps, team.columns_of(frame_), inputs_)) return;
  transforms_ = std::make_unique<Preparation>(steps, team.instance_setup(), seed(Draw::transforms),
                                              team.columns_of(frame_), inputs_);
}

void ClassifierLearner::create_classifier() {
  const Team& team = place_.team;
  const std::vector<ColumnInfo>& offered =
      transforms_ ? transforms_->columns() : team.columns_of(frame_);
  std::vector<std::uint32_t> chosen = transforms_ ? first_rows(offered.size()) : inputs_;
  if (chosen.empty())
    fail("{}: {}: its transforms leave it no feature", team.spec().source, entry_.path);
  // Raw columns are as they were read, so a text has no code there.
  const bool is_raw = entry_.reads_raw_columns();
  InstanceSetup setup = team.instance_setup();
  std::vector<std::uint32_t> blanked;
  std::vector<std::uint32_t> unspelled;
  for (const std::uint32_t column : chosen) {
    if (is_raw && offered[column].levels) blanked.push_back(setup.inputs.size());
    if (frame_ == Team::columns_frame && !transforms_ &&
        team.schema.inputs[column].needs_spellings && !entry_.needs_spellings()) {
      unspelled.push_back(setup.inputs.size());
    }
    setup.inputs.push_back(&offered[column]);
  }
  columns_ =
      ColumnSelection(std::move(chosen), offered.size(), std::move(blanked), std::move(unspelled));
  classifier_ = std::make_unique<Instance>(entry_.classifier, setup, seed(Draw::instance));
  predict_ = classifier_->component().classifier.predict;
  learns_ = classifier_->is_online_classifier();
}

void ClassifierLearner::train(const FitJob& job, std::vector<double> counts) {
  const std::vector<double> weights = job.set.weighed(std::move(counts));
  create_transforms();
  if (transforms_) {
    train_behind_transforms(job, weights);
  } else {
    create_classifier();
    const LabelledRows rows = job.set.labelled(frame_, columns_);
    std::optional<TrainingView> stopping;
    if (job.stopping_rows != nullptr && stopping_share(*classifier_) > 0) {
      stopping.emplace(rows, *job.stopping_rows, job.set.weights_of(*job.stopping_rows));
    }
    fit_classifier(*classifier_, rows, weights, resampling(job), &job.set.shared_work(frame_),
                   stopping ? &stopping->abi : nullptr);
  }
  take_classes();
}

/// The transforms see only the rows that this member trains on, so no other label can reach it.
void ClassifierLearner::train_behind_transforms(const FitJob& job,
                                                const std::vector<double>& weights) {
  const TrainingSet& set = job.set;
  const std::size_t classes = place_.team.classes.size();
  const RowNumbers used = rows_with_weight(weights);
  const std::vector<std::int32_t> labels = picked(set.labels(), used);
  const std::vector<std::int32_t> groups = picked(set.groups(), used);
  const std::vector<double> used_weights = picked(weights, used);
  const std::vector<double> features =
      transforms_->fit(set.frame(frame_), RowRange::of(used), labels, groups, used_weights);
  create_classifier();

  const RowNumbers held =
      job.stopping_rows && stopping_share(*classifier_) > 0 ? *job.stopping_rows : RowNumbers();
  const std::size_t width = transforms_->width();
  std::vector<double> held_features(held.size() * width);
  if (!held.empty())
    transforms_->apply(set.frame(frame_), RowRange::of(held), classes, held_features.data());
  const std::vector<std::int32_t> held_labels = picked(set.labels(), held);
  const std::vector<double> held_weights = set.weights_of(held);
  const TrainingView stopping(
      {{held_features.data(), nullptr, width}, columns_, classes, held_labels}, held_weights);
  const std::vector<double> row_weights = picked(set.row_weights(), used);
  fit_classifier(
      *classifier_,
      {{features.data(), nullptr, width}, columns_, classes, labels, groups, row_weights},
      used_weights, resampling(job), nullptr, held.empty() ? nullptr : &stopping.abi);
}

void ClassifierLearner::take_classes() {
  classes_ = place_.team.classes.size();
  degree_width_ = place_.team.degree_width();
  const Component& component = classifier_->component();
  if (component.lookup.size == 0 || component.online_classifier.size != 0) return;
  std::size_t rows = 0;
  std::size_t known = 0;
  const double* answers = component.lookup.answers(classifier_->self(), &rows, &known);
  if (known > classes_) classifier_->blame("its answers have more classes than the system");
  auto table = std::make_shared<AnswerTable>();
  table->degrees.resize(rows * degree_width_);
  table->votes.resize(rows);
  for (std::size_t r = 0; r < rows; ++r) {
    double* degrees = &table->degrees[r * degree_width_];
    std::copy_n(answers + r * known, known, degrees);
    if (degree_width_ != classes_) {
      settle_given_degrees(degrees, 1);
      double_rows(degrees, 1, classes_);
    }
    table->votes[r] = normalise({degrees, classes_}, classifier_.get());
  }
  table_ = std::move(table);
}

/// Aggregators take degrees to lie in [0, 1], and only normalising would otherwise ensure that.
[[gnu::noinline]] void ClassifierLearner::settle_given_degrees(double* degrees,
                                                               std::size_t rows) const {
  constexpr double largest = 1 + 1e-6;  // room for a model that computes in single precision
  const Matrix<double> given(degrees, rows, classes_);
  for (std::size_t r = 0; r < rows; ++r) {
    if ((classifier_->component().classifier.flags & MOOT_RELATIVE_DEGREES) != 0) {
      normalise(given.row(r), classifier_.get());
    } else if (const double top = std::ranges::max(given.row(r));
               top > largest && !place_.team.spec().normalise) {
      classifier_->refuse(fmt::format(
          R"(gave the degree {}, but under "normalise": false none may exceed 1)", top));
    }
  }
}

template <class Use>
[[gnu::noinline]] void ClassifierLearner::with_rows(const TeamInput& input, const Use& use) const {
  if (!transforms_) return use(RowsView(input.frames[frame_], columns_, input.rows, classes_).abi);
  const Scratch<double> features(input.rows.count * transforms_->width());
  transforms_->apply(input.frames[frame_], input.rows, classes_, features.data());
  use(moot_rows{sizeof(moot_rows), input.rows.count, transforms_->width(), classes_,
                features.data()});
}

[[gnu::always_inline]] inline void ClassifierLearner::answer_rows(const moot_rows& rows,
                                                                  std::size_t count,
                                                                  AnswerSink& sink) const {
  if (table_) return look_up(rows, sink);
  classifier_->call(predict_, &rows, sink.storage);
  if (degree_width_ != classes_) settle_given_degrees(sink.storage, count);
  sink.take_storage(count, classes_, degree_width_, classifier_.get());
}

void ClassifierLearner::answer(const TeamInput& input, AnswerSink& sink) const {
  // A stream's row mostly needs no copy. Told its count, the compiler also drops the loop over
  // rows.
  if (input.rows.count == 1 && !transforms_ &&
      columns_.lies_together(input.frames[frame_], input.rows)) {
    return answer_rows(columns_.in_place(input.frames[frame_], input.rows, classes_), 1, sink);
  }
  with_rows(input, [this, &sink](const moot_rows& rows) { answer_rows(rows, rows.count, sink); });
}

[[gnu::noinline]] void ClassifierLearner::look_up(const moot_rows& rows, AnswerSink& sink) const {
  const auto [votes, degrees, stride, storage] = sink;
  const Scratch<std::uint32_t> found(rows.count);
  classifier_->call(classifier_->component().lookup.locate, &rows, found.data());
  const std::span<const std::int32_t> known_votes = table_->votes;
  const double* known_degrees = table_->degrees.data();
  const std::size_t width = degree_width_;
  for (std::size_t r = 0; r < rows.count; ++r) {
    const std::size_t answer = found[r];
    if (answer >= known_votes.size()) classifier_->blame("located an answer that it lacks");
    votes[r * stride] = known_votes[answer];
    degrees[r * stride] = known_degrees + answer * width;
  }
  sink.next_member();
}

/// The transforms learn last, so that the classifier never meets a row's label among its features.
void ClassifierLearner::learn(const TeamInput& row, std::int32_t label, moot_time time,
                              const double* row_weight) {
  if (!learns_) return;
  const Component& component = classifier_->component();
  if (row_weight != nullptr && (component.classifier.flags & MOOT_LEARNS_WEIGHTS) == 0) {
    warn(classifier_->located("counts each row of a stream once, whatever its weight"));
  }
  const std::size_t drawn = times_drawn(time);
  const std::uint32_t flags = component.classifier.flags;
  const bool as_weight =
      drawn > 1 && (flags & (MOOT_LEARNS_WEIGHTS | MOOT_REPEATS_DRAWN_ROWS)) == MOOT_LEARNS_WEIGHTS;
  const double drawn_weight = drawn * (row_weight != nullptr ? *row_weight : 1);
  with_rows(row, [&](moot_rows weighted) {
    weighted.row_weights = as_weight ? &drawn_weight : row_weight;
    for (std::size_t i = 0; i < (as_weight ? 1 : drawn); ++i)
      classifier_->call(component.online_classifier.learn, &weighted, label, time);
  });
  if (transforms_ && transforms_->learns()) {
    transforms_->learn(row.frames[frame_], classes_, label, time, row_weight);
  }
}

void ClassifierLearner::require_room_for_class(const std::string& advice) const {
  each_instance([&](const Instance& instance) { instance.require_room_for_class(advice); });
}

void ClassifierLearner::add_class(const std::string& label) {
  each_instance([&](Instance& instance) { instance.add_class(label); });
  take_classes();
}

void ClassifierLearner::each_instance(const std::function<void(Instance&)>& visit) const {
  if (transforms_) transforms_->each_instance(visit);
  visit(*classifier_);
}

void ClassifierLearner::state(Archive& archive) {
  transfer_inputs(archive);
  if (archive.loading()) create_transforms();
  if (transforms_) archive(*transforms_);
  if (archive.loading()) create_classifier();
  archive(*classifier_);
  if (archive.loading()) take_classes();
}

}  // namespace moot
