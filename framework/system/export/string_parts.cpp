#include "system/export/string_parts.hpp"

#include "data/cells.hpp"

namespace moot {

graph::Tensor looked_up(graph::Tensor strings, const std::map<std::string, std::int64_t>& table,
                        std::int64_t otherwise) {
  std::vector<std::string> keys;
  graph::Integers values;
  for (const auto& [key, value] : table) {
    keys.push_back(key);
    values.push_back(value);
  }
  return strings
      .apply("ai.onnx.ml.LabelEncoder", {},
             {{"keys_strings", keys},
              {"values_int64s", values},
              {"default_int64", graph::Array::integer(otherwise)}})
      .as();
}

graph::Tensor trimmed(graph::Tensor strings) {
  return strings.apply("StringSplit", {}, {{"maxsplit", graph::Array::integer(0)}}, 2)
      .apply("Flatten");
}

graph::Tensor is_gap_among_values(graph::Tensor cells, const Schema::Input& input) {
  if (input.form.words_are_missing) return matches(cells, R"(\D*)");
  // As in is_placeholder(), these marks count nowhere in a word.
  const std::string ignored = "[ _.-]*";
  std::string forms;
  for (const std::string_view word : placeholder_words()) {
    forms += forms.empty() ? "(?:" : "|";
    for (const char letter : word)
      forms += is_letter(letter) ? letter + ignored : letter == '*' ? R"(\*)" : std::string{letter};
  }
  return matches(cells, "(?i)" + ignored + forms + ')');
}

StringParts::StringParts(graph::Tensor strings, const std::vector<std::string>& marks,
                         const std::map<std::string, std::int64_t>& words) {
  for (const std::string& mark : marks)
    strings = strings.apply("StringSplit", {}, {{"delimiter", graph::Array::text(mark)}}, 2)
                  .apply("Flatten");
  const graph::Tensor of_words = looked_up(strings, words, 0);
  const graph::Tensor is_number = matches(strings, R"(-?\d{1,30}(?:\.\d+)?)");
  values_ = where(is_number, strings, graph::Array::text("0")).as() + of_words;
  places_ = (is_number | (of_words > 0.0)).as().with("CumSum", graph::Array::integer(1));
}

graph::Tensor zeros_or_failure(GraphBuilder& builder, graph::Tensor readable,
                               const std::string& message) {
  const graph::Tensor zeros = look_up(std::vector{0.0}, where(readable, 0.0, 1.0));
  builder.writer().name_last_node(message);
  return zeros;
}

}  // namespace moot
