#include "team/member.hpp"

#include <cfloat>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "data/row_buffer.hpp"

namespace moot {
namespace {

template <class Cell>
void gather(const Cell* cells, std::size_t width, const std::vector<std::uint32_t>& columns,
            const std::vector<std::uint32_t>* rows, std::size_t count, Cell* out) {
  for (std::size_t r = 0; r < count; ++r) {
    const Cell* row = cells + (rows != nullptr ? (*rows)[r] : r) * width;
    for (const std::uint32_t column : columns) *out++ = row[column];
  }
}

[[noreturn, gnu::noinline]] void refuse_degrees(std::span<const double> degrees,
                                                const Instance& author) {
  const auto bad =
      std::ranges::find_if(degrees, [](double d) { return !(d >= 0 && d <= DBL_MAX); });
  author.refuse(fmt::format("returned {}; probabilities must be finite and not negative",
                            bad == degrees.end() ? "values too large to sum"
                            : *bad != *bad       ? "NaN"
                                                 : fmt::format("{}", *bad)));
}

}  // namespace

TeamInput TeamInput::slice(std::size_t first, std::size_t count) const {
  return {moot::slice(raw, raw_width, first, count), raw_width, prepared.slice(first, count)};
}

const double* zero_degrees() {
  static constexpr double zeros[limits::classes] = {};
  return zeros;
}

std::int32_t normalise_any(std::span<double> degrees, const Instance& author) {
  double sum = 0;
  double least = 0;
  for (const double degree : degrees) {
    sum += degree;
    least = std::min(least, degree);
  }
  if (!(sum <= DBL_MAX) || least < 0) refuse_degrees(degrees, author);
  if (sum == 0) return MOOT_NO_VOTE;
  for (double& degree : degrees) degree /= sum;
  return static_cast<std::int32_t>(argmax(degrees));
}

Member::Member(std::shared_ptr<Instance> instance, std::vector<std::uint32_t> inputs,
               std::size_t all)
    : instance_(std::move(instance)),
      predict_(instance_->component().classifier.predict),
      inputs_(std::move(inputs)),
      prepared_(instance_->component().classifier.input == MOOT_PREPARED_INPUT) {
  consecutive_ = !inputs_.empty() && std::ranges::adjacent_find(inputs_, [](auto a, auto b) {
                                       return b != a + 1;
                                     }) == inputs_.end();
  reads_all_ = consecutive_ && inputs_.size() == all;
  const moot_online_classifier& online = instance_->component().online_classifier;
  learns_ = online.size != 0 && online.learns(instance_->self()) != 0;
}

Member Member::twin() const {
  Member swapped = *this;
  swapped.twin_ = true;
  swapped.learns_ = false;
  swapped.ready(classes_);
  return swapped;
}

inline std::int32_t Member::finish(std::span<double> degrees) const {
  if (twin_) std::swap(degrees[0], degrees[1]);
  return normalise(degrees, *instance_);
}

void Member::ready(std::size_t classes) {
  classes_ = classes;
  const Component& component = instance_->component();
  if (component.lookup.size == 0 || component.online_classifier.size != 0) return;
  std::size_t rows = 0;
  std::size_t known = 0;
  const double* answers = component.lookup.answers(instance_->self(), &rows, &known);
  if (known > classes) instance_->refuse("its answers have more classes than the system");
  auto table = std::make_shared<AnswerTable>();
  table->degrees.resize(rows * classes);
  for (std::size_t r = 0; r < rows; ++r) {
    std::copy_n(answers + r * known, known, &table->degrees[r * classes]);
    table->votes.push_back(finish({&table->degrees[r * classes], classes}));
  }
  table_ = std::move(table);
}

Member::View::View(const Member& member, const TeamInput& input, std::size_t classes,
                   const std::vector<std::uint32_t>* rows) {
  const bool prepared = member.prepared_;
  const std::size_t width = prepared ? input.prepared.columns() : input.raw_width;
  const std::vector<std::uint32_t>& columns = member.inputs_;
  abi = {sizeof abi,
         rows != nullptr ? rows->size() : input.count(),
         columns.size(),
         classes,
         prepared ? input.prepared.data() : input.raw.values,
         prepared ? nullptr : input.raw.texts};
  if (rows == nullptr && member.reads_all_) return;
  gather(abi.values, width, columns, rows, abi.count,
         values_.emplace(abi.count * abi.columns).data());
  abi.values = values_->data();
  if (abi.texts == nullptr) return;
  gather(abi.texts, width, columns, rows, abi.count,
         texts_.emplace(abi.count * abi.columns).data());
  abi.texts = texts_->data();
}

void Member::answer(const TeamInput& input, const AnswerSink& sink,
                    const std::vector<std::uint32_t>* rows) const {
  const View view(*this, input, classes_, rows);
  if (table_) return look_up(view.abi, sink);
  std::fill_n(sink.storage, view.abi.count * classes_, 0.0);
  instance_->call(predict_, &view.abi, sink.storage);
  for (std::size_t r = 0; r < view.abi.count; ++r) {
    sink.votes[r * sink.stride] = finish({sink.storage + r * classes_, classes_});
    sink.degrees[r * sink.stride] = sink.storage + r * classes_;
  }
}

void Member::answer_one(std::span<const Member> members, const TeamInput& input, AnswerSink sink) {
  const std::size_t classes = members[0].classes_;
  moot_rows row{sizeof row, 1, 0, classes};
  for (const Member& member : members) {
    if (member.table_ || !member.consecutive_) {
      member.answer(input, AnswerSink(sink));
      if (!member.table_) sink.storage += classes;
    } else {
      const std::size_t first = member.inputs_.front();
      const bool has_texts = !member.prepared_ && input.raw.texts != nullptr;
      row.columns = member.inputs_.size();
      row.values = (member.prepared_ ? input.prepared.data() : input.raw.values) + first;
      row.texts = has_texts ? input.raw.texts + first : nullptr;
      member.instance_->call(member.predict_, &row, sink.storage);
      *sink.votes = member.finish({sink.storage, classes});
      *sink.degrees = sink.storage;
      sink.storage += classes;
    }
    ++sink.votes;
    ++sink.degrees;
  }
}

void Member::look_up(const moot_rows& rows, const AnswerSink& sink) const {
  const std::size_t classes = classes_;
  const auto [votes, degrees, stride, storage] = sink;
  const Scratch<std::uint32_t> found(rows.count);
  instance_->call(instance_->component().lookup.locate, &rows, found.data());
  const std::span<const std::int32_t> known_votes = table_->votes;
  const double* known_degrees = table_->degrees.data();
  for (std::size_t r = 0; r < rows.count; ++r) {
    const std::size_t answer = found[r];
    if (answer >= known_votes.size()) instance_->refuse("located an answer that it lacks");
    votes[r * stride] = known_votes[answer];
    degrees[r * stride] = known_degrees + answer * classes;
  }
}

void Member::learn(std::span<const double> features, std::int32_t label, moot_time time) {
  const View view(*this, {{1}, 0, {features.data(), 1, features.size()}}, classes_);
  instance_->call(instance_->component().online_classifier.learn, &view.abi, label, time);
}

}  // namespace moot
