#include "study/inspection/describe_fit.hpp"

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "core/config/tuned_settings.hpp"
#include "core/statistics/significance.hpp"
#include "data/cells.hpp"
#include "moot/host/inspect.hpp"
#include "study/reports/text_table.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

std::vector<std::string> member_states(const Model& model) {
  static constexpr const char* names[] = {"fitted", "skipped", "dropped", "awaited"};
  std::vector<std::string> states;
  for (const auto& learner : team_of(model).learners())
    states.insert(states.end(), learner->members(),
                  names[static_cast<std::size_t>(learner->absence())]);
  if (const Model* fitted = fitted_part_of(model))
    std::ranges::copy(member_states(*fitted), states.begin());
  return states;
}

Json score_json(const FoldScores::Score& score) {
  return {{"log_loss", score.log_loss}, {"error", score.error}};
}

std::optional<std::array<double, 2>> error_interval(const FoldScores& scores) {
  if (!(scores.effective_rows > 0) || std::isnan(scores.system.error)) return {};
  return wilson_interval(scores.system.error, scores.effective_rows);
}

std::vector<std::string> score_row(std::string number, std::string name,
                                   const FoldScores::Score& score, std::string note) {
  const bool is_scored = !std::isnan(score.error);
  return {std::move(number), std::move(name),
          is_scored ? fmt::format("{:.4f}", score.log_loss) : "",
          is_scored ? fmt::format("{:.2f}%", 100 * score.error) : "", std::move(note)};
}

/// What a setting calls an entry: its name where that needs no quotes, and else its number.
std::string key_of(const TeamEntry& entry, std::size_t number) {
  const auto is_plain = [](char letter) {
    return is_letter(letter) || is_digit(letter) || letter == ' ' || letter == '-';
  };
  if (entry.name.empty() || !std::ranges::all_of(entry.name, is_plain))
    return std::to_string(number);
  std::string key = entry.name;
  std::ranges::replace(key, ' ', '_');
  return key;
}

/// The settings that turn the system that was asked for into the one that was fitted.
std::string limiting_settings(const SystemSpec& fitted, const SystemSpec& asked) {
  std::string settings;
  if (fitted.sample != asked.sample)
    settings += ' ' + option("set", fmt::format("sample={}", fitted.sample));
  for (std::size_t e = 0; e < std::min(fitted.team.size(), asked.team.size()); ++e) {
    if (fitted.team[e].skip.always && !asked.team[e].skip.always)
      settings += ' ' + option("set", fmt::format("team.{}.skip=true", key_of(fitted.team[e], e)));
    if (const std::size_t repeats = fitted.team[e].repeats; repeats != asked.team[e].repeats)
      settings += ' ' + option("set", fmt::format("team.{}.repeats={}", key_of(fitted.team[e], e),
                                                  repeats));
  }
  if (!settings.empty() && asked.time_limit > 0) settings += ' ' + option("set", "time_limit=null");
  return settings;
}

/// The signs of `monotone` are for one class, which the user may not have named.
std::string monotone_text(const Model& model) {
  std::string text;
  for (const auto& [column, sign] : model.system().spec().monotone) {
    text += fmt::format("As {} rises, the probability of {} never {}.\n", shown(column),
                        shown(model.classes()[team_of(model).encoder.monotone_class]),
                        sign > 0 ? "falls" : "rises");
  }
  return text;
}

}  // namespace

void add_fit_record(const Model& model, Json& json) {
  if (const std::string positive = positive_of(model); !positive.empty())
    json["positive"] = positive;
  if (const DecisionRule& rule = model.decision(); rule.thresholded)
    json["threshold"] = rule.threshold;
  if (const double level = model.decision().reject_below; level > 0) json["reject_below"] = level;
  if (const std::string& tune = model.system().spec().tune; !tune.empty())
    json["tuned"] = chosen_values(tune);
  const FoldScores& scores = fold_scores_of(model);
  const std::vector<std::string> states = member_states(model);
  for (std::size_t m = 0; m < states.size(); ++m) {
    Json member = {{"name", model.member_name(m)}, {"state", states[m]}};
    if (!scores.members.empty()) member.update(score_json(scores.members[m]));
    if (!scores.weights.empty()) member["weight"] = scores.weights[m];
    json["team"].push_back(std::move(member));
  }
  if (!scores.members.empty()) json["out_of_fold"] = score_json(scores.system);
  if (const auto interval = error_interval(scores)) json["error_interval"] = *interval;
  if (!std::isnan(scores.known_groups.error))
    json["known_groups"] = score_json(scores.known_groups);
  if (!scores.splitting.empty()) json["splitting"] = scores.splitting;
}

std::string decision_text(const Model& model) {
  const DecisionRule& rule = model.decision();
  const std::optional<Metric> metric = model.system().spec().decision.maximise;
  if (!rule.thresholded || !metric) return "";
  return fmt::format(
      "\nIt answers {} from a probability of {:.4g}, which gave the best {} out of fold.\n",
      shown(model.classes()[*rule.thresholded]), rule.threshold, info_of(*metric).name);
}

std::string fit_table(const Model& model) {
  const FoldScores& scores = fold_scores_of(model);
  const std::vector<std::string> states = member_states(model);
  const bool has_scores = !scores.members.empty();
  if (!has_scores && std::ranges::count(states, "fitted") == std::ssize(states)) return "";
  TextTable table({"#", has_scores ? "out of fold" : "member", has_scores ? "log loss" : "",
                   has_scores ? "error" : "", ""},
                  "rlrrl");
  for (std::size_t m = 0; m < states.size(); ++m) {
    table.add(score_row(std::to_string(m + 1), model.member_name(m),
                        has_scores ? scores.members[m] : FoldScores::Score(),
                        states[m] == "fitted" ? "" : states[m]));
  }
  std::string doubt;
  if (const auto interval = error_interval(scores))
    doubt =
        fmt::format("95% interval {:.1f} to {:.1f}", 100 * (*interval)[0], 100 * (*interval)[1]);
  if (has_scores) table.add(score_row("", "the system", scores.system, doubt));
  if (!std::isnan(scores.known_groups.error))
    table.add(score_row("", "on groups it has seen", scores.known_groups, ""));
  const bool tells_of_folds = has_scores && !scores.splitting.empty();
  return (tells_of_folds ? '\n' + printable(scores.splitting) + '\n' : "") + '\n' + table.text();
}

std::string summarise_fit(const Model& model, const System& asked) {
  const std::string& tune = model.system().spec().tune;
  const std::vector<System>& candidates = asked.spec().candidates;
  const auto chosen =
      std::ranges::find(candidates, tune, [](const System& one) { return one.spec().tune; });
  std::string settings = limiting_settings(model.system().spec(),
                                           (chosen != candidates.end() ? *chosen : asked).spec());
  std::string choice;
  for (const std::string& setting : first_settings(tune.empty() ? Json() : Json::parse(tune))) {
    choice += (choice.empty() ? "Inner folds chose " : ", ") + printable(setting);
    if (!settings.empty()) settings += ' ' + option("set", setting);
  }
  const std::size_t sample = model.system().spec().sample;
  return (sample < SIZE_MAX
              ? fmt::format("It was fitted on at most about {} of the rows.\n", sample)
              : "") +
         (choice.empty() ? "" : choice + ".\n") + monotone_text(model) + fit_table(model) +
         decision_text(model) +
         (settings.empty() ? ""
                           : fmt::format("\nThe time limit cut the fit short. In place of "
                                         "it, these give the same model:\n {}\n",
                                         settings));
}

}  // namespace moot
