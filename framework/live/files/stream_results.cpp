#include "live/files/stream_results.hpp"

#include "core/config/run_record.hpp"
#include "live/stream/stream_state.hpp"
#include "system/model/common_terms.hpp"

namespace moot {

StreamResults::StreamResults(const StartedStreams& started) : started_(started) {
  std::vector<const Model*> models(started.streams.size());
  std::ranges::transform(started.streams, models.begin(), &Stream::model);
  positive_ = common_positive(started.options.read.positive, models);
  if (started.options.metric == "cost") require_common_loss(models);
  for (const Stream& stream : started.streams) (void)stream.metrics(positive_);
}

Json StreamResults::result_of(std::size_t system) const {
  const Stream& stream = started_.streams[system];
  const StreamingModel& running = *stream.state().running;
  const StreamScores scores = stream.scores();
  Json result = {{"system", started_.names[system]},      {"accuracy", scores.accuracy},
                 {"log_loss", scores.log_loss},           {"kappa_temporal", scores.kappa_temporal},
                 {"unseen_categories", running.unseen()}, {"learns", running.model().learns()}};
  for (const Figure& metric : stream.metrics(positive_)) result[metric.name] = metric.value;
  result.update(members_record(running.model()));
  result["member_accuracy"] = running.score().member_accuracies();
  result["drifts"] = running.score().drifts();
  result["trace"] = running.score().trace(running.model());
  return result;
}

Json StreamResults::json() const {
  const StreamFileOptions& options = started_.options;
  const StreamingModel& first = *started_.streams[0].state().running;
  NamedSystems named{{}, started_.names};
  for (const Stream& stream : started_.streams) named.systems.push_back(stream.model()->system());
  Json json = {{"data", started_.path},
               {"rows", rows},
               {"labelled_rows", first.score().totals().rows},
               {"warmup", started_.warm_up_rows},
               {"delay", first.delay()},
               {"skipped_rows", started_.skipped_rows},
               {"unmatched_labels", unmatched_labels},
               {"repeated_ids", first.repeated_ids()},
               {"pending", first.model().open_tickets()},
               {"expired", first.model().expired_tickets()},
               {"no_change_accuracy", first.score().totals().no_change_accuracy}};
  json.update(run_record("stream", options.stream.seed, named));
  if (!options.metric.empty()) json["metric"] = options.metric;
  if (const Positive positive_class = first.score().positive(first.model(), positive_))
    json["positive"] = first.model().classes()[*positive_class];
  for (std::size_t s = 0; s < started_.streams.size(); ++s) json["results"].push_back(result_of(s));
  return json;
}

}  // namespace moot
