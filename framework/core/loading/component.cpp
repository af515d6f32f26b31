#include "core/loading/component.hpp"

#include <cmath>
#include <string_view>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"

namespace moot {
namespace {

/// Calls visit(id, table) for every table that the host knows.
template <class Self, class Visit>
void each_table(Self& component, const Visit& visit) {
  visit(MOOT_CLASSIFIER_TABLE, component.classifier);
  visit(MOOT_CONFIDENCE_TABLE, component.confidence);
  visit(MOOT_AGGREGATOR_TABLE, component.aggregator);
  visit(MOOT_UPDATER_TABLE, component.updater);
  visit(MOOT_TRANSFORM_TABLE, component.transform);
  visit(MOOT_DETECTOR_TABLE, component.detector);
  visit(MOOT_NEIGHBOURHOOD_TABLE, component.neighbourhood);
  visit(MOOT_RESAMPLER_TABLE, component.resampler);
  visit(MOOT_ONLINE_TRANSFORM_TABLE, component.online_transform);
  visit(MOOT_MEMBERS_TABLE, component.members);
  visit(MOOT_STATE_TABLE, component.state);
  visit(MOOT_ONLINE_CLASSIFIER_TABLE, component.online_classifier);
  visit(MOOT_ONLINE_CONFIDENCE_TABLE, component.online_confidence);
  visit(MOOT_ONLINE_AGGREGATOR_TABLE, component.online_aggregator);
  visit(MOOT_CLASSES_TABLE, component.classes);
  visit(MOOT_LOOKUP_TABLE, component.lookup);
  visit(MOOT_STOPPING_CURVE_TABLE, component.stopping_curve);
  visit(MOOT_DIAGNOSTICS_TABLE, component.diagnostics);
  visit(MOOT_GRAPH_TABLE, component.graph);
}

Declaration declared(const moot_parameter* source, const std::string& owner) {
  const auto given = copy_sized<moot_parameter>(source);
  if (given.name == nullptr || *given.name == '\0' || given.types == 0) {
    fail("{} has a parameter with no name or no type", owner);
  }
  if (std::string_view(given.name) == "type") fail("{} names a parameter 'type'", owner);
  Declaration made;
  made.name = given.name;
  made.help = given.help != nullptr ? given.help : "";
  if (given.fallback != nullptr) made.fallback = given.fallback;
  made.types = given.types;
  made.child_kind = given.child_kind;
  if (given.names != nullptr && *given.names != '\0') made.names = split(given.names, '|');
  made.low_bound = given.low_bound;
  made.high_bound = given.high_bound;
  made.low = given.low;
  made.high = given.high;
  if (given.folder != nullptr) made.folder = given.folder;
  if (made.allows(MOOT_CHILD) && made.child_kind == 0) {
    fail("{} gives its parameter '{}' no kind of child", owner, made.name);
  }
  if (made.allows(MOOT_CHILD) && !find_kind(made.child_kind).can_be_child) {
    fail<NeedsLaterHost>("{} has a child of the kind {}, which needs a newer Moot", owner,
                         made.child_kind);
  }
  return made;
}

}  // namespace

bool Declaration::in_range(double number) const {
  return (low_bound == MOOT_UNBOUNDED || number > low ||
          (low_bound == MOOT_INCLUSIVE && number == low)) &&
         (high_bound == MOOT_UNBOUNDED || number < high ||
          (high_bound == MOOT_INCLUSIVE && number == high));
}

std::string Declaration::expected() const {
  std::string range;
  if (low_bound != MOOT_UNBOUNDED) {
    range = fmt::format(" {} {}", low_bound == MOOT_INCLUSIVE ? ">=" : ">", low);
  }
  if (high_bound != MOOT_UNBOUNDED) {
    range += fmt::format("{} {} {}", range.empty() ? "" : " and",
                         high_bound == MOOT_INCLUSIVE ? "<=" : "<", high);
  }
  std::vector<std::string> forms;
  if (allows(MOOT_BOOLEAN)) forms = {"true", "false"};
  if (allows(MOOT_INTEGER)) forms.push_back("an integer" + range);
  if (allows(MOOT_NUMBER)) forms.push_back("a number" + range);
  for (const std::string& choice : names) forms.push_back('"' + choice + '"');
  if (allows(MOOT_TEXT)) forms.emplace_back("a text");
  if (allows(MOOT_FILE)) forms.emplace_back("a file name");
  if (allows(MOOT_NUMBER_LIST)) forms.push_back("a list of numbers" + range);
  if (allows(MOOT_TEXT_LIST)) forms.emplace_back("a list of texts");
  if (allows(MOOT_CHILD)) forms.push_back(fmt::format("any {}", kind_name(child_kind)));
  if (forms.empty()) return "null";
  const std::string last = forms.back();
  forms.pop_back();
  return forms.empty() ? last : listed(forms) + " or " + last;
}

Component::Component(const moot_component* original, std::string plugin_path, std::string version)
    : source(original),
      plugin(std::move(plugin_path)),
      plugin_version(std::move(version)),
      abi(copy_sized<moot_component>(original)) {
  if (abi.name == nullptr || *abi.name == '\0') fail("a component has no name");
  name = abi.name;
  help = abi.help != nullptr ? abi.help : "";
  if (abi.kind == 0) fail("component '{}' is of the unknown kind 0", name);
  if (find_kind(abi.kind).number == 0) {
    fail<NeedsLaterHost>("component '{}' is of the kind {}, which needs a newer Moot", name,
                         abi.kind);
  }
  if (!abi.create || !abi.destroy || !abi.table) fail("{} lacks create, destroy or table", title());
  if (abi.parameter_count > 0 && abi.parameters == nullptr)
    fail("{} lacks its parameters", title());
  for (std::size_t i = 0; i < abi.parameter_count; ++i) {
    Declaration parameter = declared(abi.parameters[i], title());
    if (std::ranges::count(parameters, parameter.name, &Declaration::name) > 0) {
      fail("{} declares the parameter '{}' twice", title(), parameter.name);
    }
    parameters.push_back(std::move(parameter));
  }
  each_table(*this, [&]<class Table>(const char* id, Table& copy) {
    copy = copy_sized<Table>(abi.table(source, id));
  });
  if (classifier.input > MOOT_TYPED_INPUT) {
    fail<NeedsLaterHost>("{} takes input of the form {}, which needs a newer Moot", title(),
                         classifier.input);
  }
  check_tables();
}

void Component::check_tables() const {
  const auto need = [&](bool applies, bool whole, const char* id) {
    if (applies && !whole) fail("{} lacks all or part of the table {}", title(), id);
  };
  need(abi.kind == MOOT_CLASSIFIER,
       classifier.predict && (classifier.input != MOOT_CLAIMED_INPUT || classifier.claim),
       MOOT_CLASSIFIER_TABLE);
  need(abi.kind == MOOT_CONFIDENCE,
       confidence.score && confidence.low < confidence.high &&
           std::isfinite(confidence.high - confidence.low),
       MOOT_CONFIDENCE_TABLE);
  need(abi.kind == MOOT_AGGREGATOR, aggregator.combine, MOOT_AGGREGATOR_TABLE);
  need(abi.kind == MOOT_UPDATER,
       updater.add_weights && updater.predict && updater.observe && updater.learn && updater.belief,
       MOOT_UPDATER_TABLE);
  need(abi.kind == MOOT_TRANSFORM, transform.types != 0 && transform.outputs && transform.apply,
       MOOT_TRANSFORM_TABLE);
  need(abi.kind == MOOT_DETECTOR, detector.add, MOOT_DETECTOR_TABLE);
  need(abi.kind == MOOT_NEIGHBOURHOOD,
       neighbourhood.size != 0 && (!neighbourhood.place || neighbourhood.coordinates) &&
           (!neighbourhood.search || (neighbourhood.fit && !neighbourhood.place)),
       MOOT_NEIGHBOURHOOD_TABLE);
  need(abi.kind == MOOT_RESAMPLER, resampler.resample, MOOT_RESAMPLER_TABLE);
  need(state.size, state.save && state.load && state.version > 0, MOOT_STATE_TABLE);
  need(online_classifier.size, online_classifier.learns && online_classifier.learn,
       MOOT_ONLINE_CLASSIFIER_TABLE);
  need(online_confidence.size, online_confidence.learn, MOOT_ONLINE_CONFIDENCE_TABLE);
  need(online_aggregator.size, online_aggregator.observe && online_aggregator.learn,
       MOOT_ONLINE_AGGREGATOR_TABLE);
  need(classes.size, classes.can_add && classes.add, MOOT_CLASSES_TABLE);
  need(lookup.size, lookup.answers && lookup.locate, MOOT_LOOKUP_TABLE);
  need(stopping_curve.size, stopping_curve.losses && stopping_curve.cut, MOOT_STOPPING_CURVE_TABLE);
  need(diagnostics.size, diagnostics.report, MOOT_DIAGNOSTICS_TABLE);
  need(online_transform.size, online_transform.learn, MOOT_ONLINE_TRANSFORM_TABLE);
  need(graph.size, graph.write, MOOT_GRAPH_TABLE);
  need(members.size, members.reset, MOOT_MEMBERS_TABLE);
}

const void* Component::table(const char* id) const {
  const void* found = nullptr;
  bool is_known = false;
  each_table(*this, [&](std::string_view known, const auto& copy) {
    is_known = is_known || known == id;
    if (known == id && copy.size != 0) found = &copy;
  });
  return is_known ? found : abi.table(source, id);
}

bool Component::has_memory() const {
  return classifier.fit || confidence.fit || aggregator.fit || transform.fit || neighbourhood.fit ||
         updater.size || detector.size || online_transform.size || online_classifier.size ||
         online_confidence.size || online_aggregator.size;
}

std::string Component::title() const { return fmt::format("{} '{}'", kind_name(abi.kind), name); }

}  // namespace moot
