// A drawing surface, with the scales and legends that all charts share. It needs no style sheet,
// so a chart that is saved alone looks the same.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace moot::reports {

/// How one series looks. No two of the first 28 are alike in both colour and shape.
struct Pen {
  std::string colour;
  std::string dashes;
  std::size_t shape = 0;

  /// From the palette of Okabe and Ito, which the colour-blind can tell apart.
  static Pen nth(std::size_t index);
  /// Baselines are drawn with this pen.
  static Pen reference() { return {"#6b7280", "5 4"}; }
};

enum class Mark : std::uint8_t { line, dots, line_and_dots, bars };
enum class Anchor : std::uint8_t { start, middle, end };

struct LegendEntry {
  std::string name;
  Pen pen;
  Mark mark = Mark::line;
};

/// Maps values to positions.
struct Scale {
  double low = 0;
  double high = 1;
  double from = 0;
  double to = 1;

  double operator()(double value) const {
    return from + (value - low) / (high - low) * (to - from);
  }
  /// The gap between about `count` round values.
  [[nodiscard]] double step(double count, bool whole = false) const;
  /// Widens the range to round values, and gives an empty one some width.
  void round_out(double count);
  [[nodiscard]] std::vector<double> ticks(double count, bool whole = false) const;
};

/// Writes a number in few characters: 0.25, 1500, 20k, 1.5M.
std::string short_number(double value);

/// An estimate on the wide side, since the reader's font is unknown.
double text_width(std::string_view text, double size = 12);
/// With its middle replaced by an ellipsis if it is wider than `room`.
std::string fitted_text(std::string_view text, double room, double size = 12);

struct TextStyle {
  Anchor anchor = Anchor::start;
  /// Longer text is shortened, and shown whole on hover.
  double room = 1e9;
  double size = 12;
  /// Reads upwards.
  bool upright = false;
  const char* colour = "#1f2937";
};

/// A `tip` is shown on hover. All text is escaped here.
class Svg {
 public:
  static constexpr double usual_width = 400;
  static constexpr const char* grid_colour = "#e5e7eb";
  static constexpr const char* axis_colour = "#6b7280";

  explicit Svg(double width = usual_width) : width_(width) {}
  [[nodiscard]] double width() const { return width_; }

  void line(double x1, double y1, double x2, double y2, const Pen& pen, double thickness = 1);
  void stroke(const std::string& path, const Pen& pen, double thickness, std::string_view tip = "");
  void fill(const std::string& path, std::string_view colour, double opacity,
            std::string_view tip = "");
  void box(double x, double y, double width, double height, std::string_view colour,
           double opacity = 1, std::string_view tip = "");
  void dot(double x, double y, const Pen& pen, double radius, std::string_view tip = "");
  /// `y` is the middle of the letters.
  void text(double x, double y, std::string_view text, const TextStyle& style = {});

  /// Grid lines from `top` to `bottom`, with their values and the label under them. Returns the
  /// lowest y used, as does legend().
  double x_axis(const Scale& scale, double top, double bottom, std::string_view label,
                bool whole = false);
  double legend(const std::vector<LegendEntry>& entries, double top);

  [[nodiscard]] std::string finish(std::string_view title, double height) const;

 private:
  void element(const char* name, const std::string& attributes, std::string_view tip);

  double width_;
  std::string body_;
};

/// One command of a path, such as "L3.5 7".
std::string path_step(char command, double x, double y);

}  // namespace moot::reports
