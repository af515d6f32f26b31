#include "system/team/classifier_learner.hpp"

#include "core/base/fail.hpp"
#include "system/team/member_resampling.hpp"

namespace moot {

ClassifierLearner::ClassifierLearner(MemberPlan plan, const FitRows& rows,
                                     const std::vector<double>& weights, Random random)
    : plan_(std::move(plan)), shape_(rows.set.context().degree_shape()) {
  const TrainingSet& set = rows.set;
  create_transforms(set.context());
  if (transforms_) {
    fit_behind_transforms(rows, weights, random);
  } else {
    create_classifier(set.context());
    const LabelledRows labelled = set.labelled(plan_.frame, columns_);
    const RowNumbers held = rows_to_watch(rows);
    const TrainingView watched(labelled, held, set.weights_of(held));
    fit_to_length(set.context(), labelled, weights, random, &set.shared_work(plan_.frame),
                  watched.abi);
  }
  if (!awaits_cut_) tabulate_answers();
}

ClassifierLearner::ClassifierLearner(MemberPlan plan, const LearnerContext& context,
                                     Archive& archive)
    : plan_(std::move(plan)), shape_(context.degree_shape()) {
  create_transforms(context);
  if (transforms_) archive(*transforms_);
  // Whatever the file says, no classifier may get cells of a kind that it does not expect.
  const auto is_expected = [&](const ColumnInfo& column) {
    return column.is_sparse() ? plan_.entry->takes_sparse()
                              : column.is_feature() || plan_.entry->input() != MOOT_PREPARED_INPUT;
  };
  const auto& offered = context.encoder.columns_of(plan_.frame);
  archive.require(transforms_ ? std::ranges::all_of(transforms_->columns(), is_expected)
                              : std::ranges::all_of(plan_.inputs, [&](std::uint32_t input) {
                                  return is_expected(offered[input]);
                                }));
  create_classifier(context);
  archive(*classifier_);
  if (plan_.entry->resample.component) {
    archive(correction_);
    archive.require(correction_.size() == shape_.classes && are_finite(correction_) &&
                    std::ranges::min(correction_) > 0);
  }
  tabulate_answers();
}

void ClassifierLearner::save(Archive& archive) {
  archive(plan_);
  if (transforms_) archive(*transforms_);
  archive(*classifier_);
  if (plan_.entry->resample.component) archive(correction_);
}

void ClassifierLearner::create_transforms(const LearnerContext& context) {
  const std::span<const TransformStep> steps = plan_.transforms.steps();
  const std::vector<ColumnInfo>& offered = context.encoder.columns_of(plan_.frame);
  if (steps.empty() || !Preparation::would_change(steps, offered, plan_.inputs)) return;
  transforms_ = std::make_unique<Preparation>(
      steps, context.instance_setup(), plan_.seed_for(Draw::transforms), offered, plan_.inputs);
}

void ClassifierLearner::create_classifier(const LearnerContext& context) {
  const TeamEntry& entry = *plan_.entry;
  const std::vector<ColumnInfo>& offered =
      transforms_ ? transforms_->columns() : context.encoder.columns_of(plan_.frame);
  std::vector<std::uint32_t> chosen = transforms_ ? first_rows(offered.size()) : plan_.inputs;
  if (chosen.empty())
    fail("{}: {}: its transforms leave it no feature", plan_.system->source, entry.path);
  InstanceSetup setup = context.instance_setup();
  std::vector<std::uint32_t> blanked;
  std::vector<std::uint32_t> unspelled;
  for (const std::uint32_t column : chosen) {
    // Raw columns are as they were read, so a text has no code there.
    if (entry.reads_raw_columns() && offered[column].levels) blanked.push_back(setup.inputs.size());
    if (plan_.frame == columns_frame && !transforms_ && !offered[column].holds_text() &&
        context.encoder.schema.inputs[column].needs_spellings && !entry.needs_spellings()) {
      unspelled.push_back(setup.inputs.size());
    }
    setup.inputs.push_back(&offered[column]);
  }
  columns_ =
      ColumnSelection(std::move(chosen), offered.size(), std::move(blanked), std::move(unspelled));
  classifier_ = std::make_unique<Instance>(entry.classifier, setup, plan_.seed_for(Draw::instance));
  predict_ = classifier_->component().classifier.predict;
  learns_ = classifier_->is_online_classifier();
}

/// The transforms see only the rows that this member trains on, so no other label can reach it.
void ClassifierLearner::fit_behind_transforms(const FitRows& rows,
                                              const std::vector<double>& weights, Random random) {
  const TrainingSet& set = rows.set;
  const Frame& frame = set.frame(plan_.frame);
  const std::size_t classes = shape_.classes;
  const RowNumbers used = rows_with_weight(weights);
  const std::vector<std::int32_t> labels = picked(set.labels(), used);
  const SplitRule rule = set.source().rule.part(used);
  const std::vector<double> used_weights = picked(weights, used);
  SparseStore store;
  const std::vector<double> features =
      transforms_->fit(frame, RowRange::of(used), labels, rule.groups, used_weights, store);
  create_classifier(set.context());

  const RowNumbers held = rows_to_watch(rows);
  const std::size_t width = transforms_->width();
  std::vector<double> held_features(held.size() * width);
  if (!held.empty())
    transforms_->apply(frame, RowRange::of(held), classes, held_features.data(), store);
  const std::vector<std::int32_t> held_labels = picked(set.labels(), held);
  const std::vector<double> held_weights = set.weights_of(held);
  const TrainingView watched(
      {{held_features.data(), nullptr, width}, columns_, classes, held_labels}, held_weights);
  const std::vector<double> row_weights = picked(set.row_weights(), used);
  const Frame transformed{features.data(), nullptr, width};
  fit_to_length(set.context(),
                {transformed, columns_, classes, labels, rule.groups, row_weights, rule.times},
                used_weights, random, nullptr, watched.abi);
}

bool ClassifierLearner::has_stopping_curve() const {
  return classifier_->component().stopping_curve.size != 0 && stopping_share(*classifier_) > 0;
}

RowNumbers ClassifierLearner::rows_to_watch(const FitRows& rows) const {
  return rows.stopping_rows != nullptr && has_stopping_curve() ? *rows.stopping_rows : RowNumbers();
}

void ClassifierLearner::fit_to_length(const LearnerContext& context, const LabelledRows& rows,
                                      std::span<const double> weights, Random random,
                                      SharedWork* shared, const moot_training& watched) {
  const std::unique_ptr<Resampling> resampling =
      resampling_for(plan_, context, transforms_.get(), columns_);
  if (resampling) {
    correction_ = correction_by_trial(*classifier_, *resampling, rows, weights, random);
    create_classifier(context);
  }
  Stopping stopping;
  if (watched.rows->count > 0) {
    stopping = {.rows = &watched, .is_cut_later = true};
    awaits_cut_ = true;
  } else if (!rows.times.empty() && has_stopping_curve()) {
    // It stops on its latest rows, which matter too much to go without. So a first fit only finds
    // the length.
    fit_classifier(*classifier_, rows, weights, random, shared, {.is_cut_later = true},
                   resampling.get());
    const std::span<const double> curves[] = {stopping_curve_of(*classifier_)};
    stopping.steps = std::max<std::size_t>(1, common_length(curves));
    create_classifier(context);
  }
  fit_classifier(*classifier_, rows, weights, random, shared, stopping, resampling.get());
}

/// A row keeps its sum, so degrees that were probabilities still are.
void ClassifierLearner::correct(double* degrees, std::size_t rows) const {
  for (double* row = degrees; row < degrees + rows * shape_.classes; row += shape_.classes) {
    const double before = std::accumulate(row, row + shape_.classes, 0.0);
    const double after = std::inner_product(row, row + shape_.classes, correction_.begin(), 0.0);
    for (std::size_t k = 0; k < shape_.classes && after > 0; ++k)
      row[k] *= correction_[k] * before / after;
  }
}

std::span<const double> ClassifierLearner::stopping_curve() const {
  return awaits_cut_ ? stopping_curve_of(*classifier_) : std::span<const double>();
}

void ClassifierLearner::cut(std::size_t steps) {
  if (!std::exchange(awaits_cut_, false)) return;
  classifier_->call(classifier_->component().stopping_curve.cut, steps);
  tabulate_answers();
}

void ClassifierLearner::tabulate_answers() {
  const Component& component = classifier_->component();
  if (component.lookup.size == 0 || component.online_classifier.size != 0) return;
  std::size_t rows = 0;
  std::size_t known = 0;
  const double* answers = component.lookup.answers(classifier_->self(), &rows, &known);
  if (known > shape_.classes) classifier_->blame("its answers have more classes than the system");
  auto table = std::make_shared<AnswerTable>();
  table->degrees.resize(rows * shape_.width);
  table->votes.resize(rows);
  for (std::size_t r = 0; r < rows; ++r) {
    double* degrees = &table->degrees[r * shape_.width];
    std::copy_n(answers + r * known, known, degrees);
    if (!correction_.empty()) correct(degrees, 1);
    if (shape_.width != shape_.classes) {
      check_given_degrees(degrees, 1);
      double_rows(degrees, 1, shape_.classes);
    }
    table->votes[r] = normalise({degrees, shape_.classes}, classifier_.get());
  }
  table_ = std::move(table);
}

/// Aggregators take degrees to lie in [0, 1], and only normalising would otherwise ensure that.
[[gnu::noinline]] void ClassifierLearner::check_given_degrees(double* degrees,
                                                              std::size_t rows) const {
  constexpr double largest = 1 + 1e-6;  // room for a model that computes in single precision
  const Matrix<double> given(degrees, rows, shape_.classes);
  for (std::size_t r = 0; r < rows; ++r) {
    if ((classifier_->component().classifier.flags & MOOT_RELATIVE_DEGREES) != 0) {
      normalise(given.row(r), classifier_.get());
    } else if (const double top = std::ranges::max(given.row(r));
               top > largest && !plan_.system->normalise) {
      classifier_->refuse(fmt::format(
          R"(gave the degree {}, but under "normalise": false none may exceed 1)", top));
    }
  }
}

template <class Use>
[[gnu::noinline]] void ClassifierLearner::with_rows(const FramedRows& input, const Use& use) const {
  if (!transforms_)
    return use(RowsView(input.frames[plan_.frame], columns_, input.rows, shape_.classes).abi);
  const Scratch<double> features(input.rows.count * transforms_->width());
  SparseStore store;
  transforms_->apply(input.frames[plan_.frame], input.rows, shape_.classes, features.data(), store);
  use(moot_rows{sizeof(moot_rows), input.rows.count, transforms_->width(), shape_.classes,
                features.data()});
}

[[gnu::always_inline]] inline void ClassifierLearner::answer_rows(const moot_rows& rows,
                                                                  std::size_t count,
                                                                  AnswerSink& sink) const {
  if (table_) return look_up(rows, sink);
  classifier_->call(predict_, &rows, sink.storage);
  if (!correction_.empty()) correct(sink.storage, count);
  if (shape_.width != shape_.classes) check_given_degrees(sink.storage, count);
  sink.take_storage(count, classifier_.get());
}

void ClassifierLearner::answer(const FramedRows& input, AnswerSink& sink) const {
  // A stream's row mostly needs no copy. Told its count, the compiler also drops the loop over
  // rows.
  if (input.rows.count == 1 && !transforms_ &&
      columns_.lies_together(input.frames[plan_.frame], input.rows)) {
    return answer_rows(columns_.in_place(input.frames[plan_.frame], input.rows, shape_.classes), 1,
                       sink);
  }
  with_rows(input, [this, &sink](const moot_rows& rows) { answer_rows(rows, rows.count, sink); });
}

graph::Tensor ClassifierLearner::to_onnx(const FrameGraph& frame) const {
  FrameGraph inputs =
      transforms_ ? transforms_->to_onnx(frame, shape_.classes) : frame.part(plan_.inputs);
  if (plan_.entry->reads_raw_columns()) {
    std::vector<double> blanks;
    blanks.reserve(inputs.texts.size());
    for (const moot_tensor text : inputs.texts) blanks.push_back(text != 0 ? std::nan("") : 0);
    inputs.values = inputs.values + blanks;
  }
  const graph::Tensor degrees = inputs.through(*classifier_, shape_.classes);
  return correction_.empty() ? degrees : degrees * correction_;
}

[[gnu::noinline]] void ClassifierLearner::look_up(const moot_rows& rows, AnswerSink& sink) const {
  const auto [votes, degrees, stride, storage, shape] = sink;
  const Scratch<std::uint32_t> found(rows.count);
  classifier_->call(classifier_->component().lookup.locate, &rows, found.data());
  const std::span<const std::int32_t> known_votes = table_->votes;
  const double* known_degrees = table_->degrees.data();
  const std::size_t width = shape.width;
  for (std::size_t r = 0; r < rows.count; ++r) {
    const std::size_t answer = found[r];
    if (answer >= known_votes.size()) classifier_->blame("located an answer that it lacks");
    votes[r * stride] = known_votes[answer];
    degrees[r * stride] = known_degrees + answer * width;
  }
  sink.next_member();
}

/// The transforms learn last, so that the classifier never meets a row's label among its features.
void ClassifierLearner::learn(const FramedRows& row, std::int32_t label, moot_time time,
                              const double* row_weight) {
  if (!learns_) return;
  // A stream's rows are not resampled. Weights keep the classes as the correction takes them to be.
  const double tilted =
      correction_.empty() ? 1 : (row_weight != nullptr ? *row_weight : 1) / correction_[label];
  with_rows(row, [&](moot_rows weighted) {
    weighted.row_weights = correction_.empty() ? row_weight : &tilted;
    teach_classifier(*classifier_, weighted, label, time, plan_.times_drawn(time),
                     plan_.seed + plan_.member);
  });
  if (transforms_ && transforms_->learns())
    transforms_->learn(row.frames[plan_.frame], shape_.classes, label, time, row_weight);
}

void ClassifierLearner::require_room_for_class(const std::string& advice) const {
  each_instance([&](const Instance& instance) { instance.require_room_for_class(advice); });
}

void ClassifierLearner::add_class(const std::string& label) {
  each_instance([&](Instance& instance) { instance.add_class(label); });
  shape_ = {*plan_.system, shape_.classes + 1};
  if (!correction_.empty()) correction_.push_back(1);
  tabulate_answers();
}

void ClassifierLearner::each_instance(const std::function<void(Instance&)>& visit) const {
  if (transforms_) transforms_->each_instance(visit);
  visit(*classifier_);
}

}  // namespace moot
