#include "system/export/graph_check.hpp"

#include "core/base/fail.hpp"
#include "core/base/json.hpp"
#include "core/config/default_preparation.hpp"
#include "data/dates.hpp"
#include "data/derived_columns.hpp"
#include "data/profile.hpp"
#include "system/export/columns_graph.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

constexpr std::size_t checked_rows = 500;

/// Rows both as the model reads them and as the graph does, with a column for each of the schema's.
class DrawnRows {
 public:
  explicit DrawnRows(const Encoder& encoder)
      : width_(encoder.schema.inputs.size()),
        values_(checked_rows * width_),
        texts_(values_.size()) {
    const Schema& schema = encoder.schema;
    for (std::size_t c = 0; c < width_; ++c) {
      const Schema::Input& input = schema.inputs[c];
      const bool is_string = is_read_from_string(input);
      std::vector<std::string>& cells = cells_[origin_of(input)];
      Random random(0, c);
      while (is_string && cells.size() < checked_rows)
        cells.push_back(drawn_text(input, encoder.columns.all()[c], random));
      const std::vector<double> read = is_string && input.type == ColumnType::number
                                           ? read_cells(schema, c, cells)
                                           : std::vector<double>();
      for (std::size_t r = 0; r < checked_rows; ++r) {
        values_[r * width_ + c] = !read.empty() ? read[r]
                                  : is_string   ? std::nan("")
                                                : drawn_number(input, random);
        if (is_string && !cells[r].empty()) texts_[r * width_ + c] = cells[r].c_str();
      }
      names.push_back(GraphBuilder::input_name(input.name));
      if (is_string &&
          std::ranges::count(schema.inputs, origin_of(input), &Schema::Input::name) == 0)
        names.back() = GraphBuilder::input_name(origin_of(input));
    }
  }

  [[nodiscard]] Rows rows() const { return {checked_rows, values_.data(), texts_.data()}; }
  std::vector<std::string> names;

 private:
  static bool is_gap(Random& random) { return random.below(20) == 0; }

  static double drawn_number(const Schema::Input& input, Random& random) {
    if (is_gap(random)) return std::nan("");
    return input.profile && input.profile->has_numbers() ? input.profile->quantile(random.uniform())
                                                         : random.normal();
  }

  static std::string drawn_text(const Schema::Input& input, const ColumnInfo& column,
                                Random& random) {
    if (input.is_date || input.form.has_words) {
      const double number = std::round(drawn_number(input, random));
      if (std::isnan(number)) return "";
      if (input.is_date) return spell_date(number);
      return input.form.notation == Notation::duration ? fmt::format("{:.0f} s", std::abs(number))
                                                       : fmt::format(">{:.0f}", number);
    }
    if (is_gap(random)) return "";
    const std::vector<std::string>& known =
        column.levels ? column.levels->names() : input.form.order;
    const std::string level = known.empty() ? "" : known[random.below(known.size())];
    return is_gap(random) || known.empty() ? fmt::format("{} unseen {}", random.below(100), level)
                                           : level;
  }

  std::size_t width_;
  std::vector<double> values_;
  std::vector<const char*> texts_;
  /// By the name of the user's column.
  std::map<std::string, std::vector<std::string>> cells_;
};

std::vector<double> run_graph(const std::string& bytes, const Registry& registry,
                              const std::vector<std::string>& classes,
                              const std::vector<std::string>& names, const Rows& rows) {
  const Json classifier{{"type", "onnx"}, {"file", "graph"}, {"classes", classes}, {"batch", true}};
  const Json description{{"team", {{{"classifier", classifier}}}}, {"aggregator", "mean"}};
  const System system = restore_system({dump_json(description),
                                        dump_json(default_transforms()),
                                        {{"team.0.classifier.file", bytes}}},
                                       registry, "the check");
  std::vector<ColumnInfo> columns;
  columns.reserve(names.size());
  InstanceSetup setup{&system.spec(), classes};
  for (const std::string& name : names)
    setup.inputs.push_back(&columns.emplace_back(ColumnInfo{name}));
  const Instance runner(system.spec().team[0].classifier, setup, 0);
  const moot_rows given{sizeof given,   rows.count,  names.size(),
                        classes.size(), rows.values, rows.texts};
  std::vector<double> probabilities(rows.count * classes.size());
  runner.call(runner.component().classifier.predict, &given, probabilities.data());
  return probabilities;
}

/// It tries the smallest graph, so that a failure of the real one is never taken for a lack.
bool has_runtime(const Registry& registry) {
  GraphBuilder builder;
  builder.output({GraphBuilder::probabilities_output, MOOT_ONNX_DOUBLE, {1}, ""},
                 builder.input("x", MOOT_ONNX_DOUBLE, ""));
  const double cells[] = {0, 1};
  try {
    run_graph(builder.writer().finish("", "", {}), registry, {"a", "b"}, {"x"}, {2, cells});
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::optional<double> check_graph(const Model& model, const std::string& name,
                                  const std::string& bytes, const Registry& registry) {
  // The networks compute in single precision, and these rows lie far from their training rows.
  constexpr double tolerance = 1e-4;
  if (!has_runtime(registry)) return std::nullopt;
  const DrawnRows drawn(team_of(model).encoder);
  const std::vector<double> own = model.predict(drawn.rows());
  const std::vector<double> given =
      run_graph(bytes, registry, model.classes(), drawn.names, drawn.rows());
  double largest = 0;
  for (std::size_t i = 0; i < own.size(); ++i) {
    const double difference = std::abs(own[i] - given[i]);
    if (!(difference <= tolerance)) {
      fail<Failure>(
          "{}: is not exported, since its graph gives the probability {} where it gives {}; a "
          "component's graph is wrong",
          name, given[i], own[i]);
    }
    largest = std::max(largest, difference);
  }
  return largest;
}

}  // namespace moot
