#include "live/stream/stream_watch.hpp"

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "system/model/model_parts.hpp"

namespace moot {

StreamWatch::StreamWatch(const StreamingModel& stream, bool has_events, std::uint64_t warm_up)
    : stream_(stream),
      has_events_(has_events),
      warm_up_(warm_up),
      columns_(stream.model().schema(), team_of(stream.model()).encoder.columns, has_events),
      classes_(team_of(stream.model()).named_classes()),
      drifts_(stream.model().drifts()) {
  if (const Renewal* renewal = renewal_of(stream.model())) {
    for (const Renewal::Slot& slot : renewal->slots()) refits_.push_back(slot.refits);
  }
}

void StreamWatch::write(const char* event, const Json& details) {
  if (!has_events_) return;
  Json line = {{"event", event}, {"row", warm_up_ + stream_.model().steps()}};
  line.update(details);
  lines += dump_json(line) + '\n';
}

void StreamWatch::add_row(const Rows& row, bool has_unseen) {
  for (const std::string& name : std::exchange(new_columns_, {})) write_column(name);
  for (const auto& [column, kind, value, is_first] : columns_.add(row, has_unseen)) {
    const std::string& name = stream_.model().schema().inputs[column].name;
    if (kind == "new_category") {
      write("new_category", {{"column", name}, {"value", value}});
      if (is_first)
        warn(fmt::format("{}: column {} has the new category {}", place(), shown(name),
                         shown(value)));
      continue;
    }
    write("column_shift", {{"column", name}, {"change", kind}});
    if (kind == "emptied" || kind == "range") {
      warn(
          fmt::format("{}: column {} {}", place(), shown(name),
                      kind == "range" ? "is far outside its range in training" : "has gone empty"));
    }
  }
}

void StreamWatch::line_done() {
  if (!has_events_) return;
  const Model& model = stream_.model();
  for (; classes_ < team_of(model).named_classes(); ++classes_)
    write("new_class", {{"label", model.classes()[classes_]}});
  for (; drifts_ < model.drifts(); ++drifts_) write("drift");
  write_renewals();
  write_scores();
}

void StreamWatch::write_renewals() {
  static constexpr const char* causes[] = {"turn", "drift", "more_rows", "new_inputs"};
  const Renewal* renewal = renewal_of(stream_.model());
  for (std::size_t i = 0; renewal && i < refits_.size(); ++i) {
    const Renewal::Slot& slot = renewal->slots()[i];
    for (; refits_[i] < slot.refits; ++refits_[i]) {
      write("renewed", {{"member", slot.member + 1},
                        {"name", stream_.model().member_name(slot.member)},
                        {"cause", causes[static_cast<std::size_t>(slot.cause)]}});
    }
  }
}

void StreamWatch::write_column(const std::string& name) {
  write("column_shift", {{"column", name}, {"change", "new"}});
  // A stream of words would warn of nothing else.
  if (std::ranges::count(stream_.model().schema().inputs, true, &Schema::Input::is_late) == 1) {
    warn(fmt::format("{}: column {} is new; it is learnt, as are any others that come", place(),
                     shown(name)));
  }
}

void StreamWatch::write_scores() {
  constexpr std::uint64_t scored_rows = 1000;
  const StreamScore::Sums now = stream_.score().sums();
  recent_.rows += now.rows - sums_.rows;
  recent_.weight += now.weight - sums_.weight;
  recent_.errors += now.errors - sums_.errors;
  recent_.log_loss += now.log_loss - sums_.log_loss;
  sums_ = now;
  if (recent_.rows < scored_rows) return;
  // The sums carry rounding from the run's totals, which a resumed run does not share.
  const auto mean = [&](double sum) { return std::round(1e6 * sum / recent_.weight) / 1e6; };
  write("scores", {{"rows", recent_.rows},
                   {"accuracy", mean(recent_.weight - recent_.errors)},
                   {"log_loss", mean(recent_.log_loss)}});
  recent_ = {};
}

}  // namespace moot
