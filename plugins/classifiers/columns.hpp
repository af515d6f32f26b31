// A model trained elsewhere, whose outputs are columns of the data.
#pragma once

#include <algorithm>
#include <cmath>

#include "common/labels.hpp"
#include "moot/classifier.hpp"

namespace moot {

class Columns {
 public:
  static constexpr const char* name = "columns";
  static constexpr const char* help = "a model trained elsewhere, read from columns of the data";
  static constexpr InputKind input = InputKind::claimed;
  static Parameters parameters() {
    return {
        Parameter::text("prefix", "probabilities are in the columns <prefix><label>").optional(),
        Parameter::text("score", "or, for two classes, one column of probabilities").optional(),
        Parameter::text("positive", "the class that the score is for; else the second").optional(),
        Parameter::text("label", "or one column of predicted labels").optional()};
  }

  explicit Columns(const Setup& setup)
      : host_(setup.host()),
        form_(setup.has("prefix")  ? Form::prefix
              : setup.has("score") ? Form::score
                                   : Form::label),
        key_(setup.text("prefix") + setup.text("score") + setup.text("label")),
        labels_(setup.labels()),
        names_(setup.input_names()) {
    if (int{setup.has("prefix")} + int{setup.has("score")} + int{setup.has("label")} != 1) {
      throw std::runtime_error("needs exactly one of 'prefix', 'score' and 'label'");
    }
    for (std::size_t c = 0; c < names_.size() && form_ != Form::label; ++c) {
      if (setup.input_is_text(c)) throw std::runtime_error("column '" + names_[c] + "' holds text");
      if (form_ == Form::prefix) class_of_column_.push_back(known(names_[c].substr(key_.size())));
    }
    if (form_ == Form::score && !names_.empty()) {
      if (labels_.size() != 2) throw std::runtime_error("'score' is for two classes");
      positive_ = setup.has("positive") ? known(setup.text("positive")) : 1;
    }
  }

  [[nodiscard]] std::optional<std::string_view> claim(std::string_view column) const {
    if (form_ != Form::prefix)
      return column == key_ ? std::optional(std::string_view()) : std::nullopt;
    if (!column.starts_with(key_) || column == key_) return std::nullopt;
    return column.substr(key_.size());
  }

  /// A row with an empty cell stays at zero: an abstention.
  void predict(const Input& rows, Matrix<double> degrees) const {
    if (form_ == Form::label) return read_labels(rows, degrees);
    if (form_ == Form::prefix) return read_probabilities(rows, degrees);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      const double score = rows(r, 0);
      if (score >= 0 && score <= 1) {
        degrees(r, positive_) = score;
        degrees(r, 1 - positive_) = 1 - score;
      } else if (!std::isnan(score)) {
        refuse(0, score);
      }
    }
  }

  [[nodiscard]] bool can_add_class() const { return form_ != Form::score; }
  void add_class(const std::string& label) { labels_.push_back(label); }

 private:
  enum class Form { prefix, score, label };

  [[nodiscard]] std::size_t known(const std::string& label) const {
    const std::size_t k = find_label(labels_, label);
    if (k == labels_.size()) throw std::runtime_error("'" + label + "' is not a class");
    return k;
  }

  [[gnu::noinline]] void read_label(const char* text, double number,
                                    std::span<double> degrees) const {
    if (text == nullptr && std::isnan(number)) return;
    const std::size_t k = text != nullptr ? find_label(labels_, text) : find_label(labels_, number);
    if (k < labels_.size()) {
      degrees[k] = 1;
    } else {
      host_.warn("column '" + key_ + "' holds labels that are not classes; it abstains there");
    }
  }

  void read_labels(const Input& rows, Matrix<double> degrees) const {
    for (std::size_t r = 0; r < rows.rows(); ++r)
      read_label(rows.text(r, 0), rows(r, 0), degrees.row(r));
  }

  void read_probabilities(const Input& rows, Matrix<double> degrees) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      if (std::ranges::any_of(rows.row(r), [](double cell) { return std::isnan(cell); })) continue;
      for (std::size_t c = 0; c < rows.columns(); ++c) {
        if (rows(r, c) < 0) refuse(c, rows(r, c));
        degrees(r, class_of_column_[c]) = rows(r, c);
      }
    }
  }

  [[noreturn, gnu::noinline]] void refuse(std::size_t column, double cell) const {
    throw std::runtime_error("column '" + names_[column] + "' holds " + std::to_string(cell) +
                             ", which is no probability");
  }

  Host host_;
  Form form_;
  /// The prefix, or the column's name.
  std::string key_;
  std::vector<std::string> labels_;
  std::vector<std::string> names_;
  std::vector<std::size_t> class_of_column_;
  std::size_t positive_ = 1;
};

}  // namespace moot
