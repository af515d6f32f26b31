#include "study/reports/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "study/reports/escape.hpp"

namespace moot::reports {
namespace {

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

/// Estimates a character's width from its first byte, in units of the font size.
double letter_width(char byte) {
  const auto among = [&](std::string_view letters) { return letters.find(byte) != letters.npos; };
  if (continues_character(byte)) return 0;
  if (static_cast<unsigned char>(byte) >= 0xE0 || among("mwMW@%")) return 1;
  if (among("ijlI.,:;'|! ")) return 0.32;
  if (among("frt-/()[]")) return 0.41;
  return (byte >= 'A' && byte <= 'Z') || among("&#<>=+~^") ? 0.8 : 0.63;
}

}  // namespace

Pen Pen::nth(std::size_t index) {
  static const std::array colours = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                     "#d55e00", "#56b4e9", "#222222"};
  static const std::array dashes = {"", "6 3", "2 3", "8 3 2 3"};
  return {colours[index % colours.size()], dashes[index / colours.size() % dashes.size()],
          index % 4};
}

double Scale::step(double count, bool whole) const {
  const double rough = (high - low) / count;
  const double power = std::pow(10.0, std::floor(std::log10(rough)));
  const double factor = rough / power;
  const double gap = power * (factor < 1.3 ? 1 : factor < 2.8 ? 2 : factor < 6.5 ? 5 : 10);
  return whole ? std::max(gap, 1.0) : gap;
}

void Scale::round_out(double count) {
  if (!(low <= high)) low = high = 0;
  if (high - low <= 1e-9 * std::abs(high)) {
    const double margin = high == 0 ? 1 : std::abs(high) / 10;
    low -= high == 0 ? 0 : margin;
    high += margin;
  }
  const double gap = step(count);
  low = gap * std::floor(low / gap + 1e-9);
  high = gap * std::ceil(high / gap - 1e-9);
}

std::vector<double> Scale::ticks(double count, bool whole) const {
  const double gap = step(count, whole);
  const double first = std::ceil(low / gap - 1e-9);
  std::vector<double> values;
  for (int i = 0; i < 4 * count && first + i <= high / gap + 1e-9; ++i) {
    values.push_back((first + i) * gap);
  }
  return values;
}

std::string short_number(double value) {
  const double size = std::abs(value);
  if (size >= 1e6 && size < 1e9) return fmt::format("{:.6g}M", value / 1e6);
  if (size >= 1e4 && size < 1e6) return fmt::format("{:.6g}k", value / 1e3);
  return fmt::format("{:.6g}", value + 0.0);
}

double text_width(std::string_view text, double size) {
  double width = 0;
  for (const char byte : text) width += letter_width(byte);
  return width * size;
}

std::string fitted_text(std::string_view text, double room, double size) {
  if (text_width(text, size) <= room) return std::string(text);
  // Names tend to differ at their ends: in a file's name, or in the value of a setting.
  const double half = (room / size - 1) / 2;
  std::size_t head = 0;
  for (double used = 0; (used += letter_width(text[head])) <= half;) ++head;
  std::size_t tail = text.size();
  for (double used = 0; (used += letter_width(text[tail - 1])) <= half;) --tail;
  while (tail < text.size() && continues_character(text[tail])) ++tail;
  return fmt::format("{}…{}", text.substr(0, head), text.substr(tail));
}

std::string path_step(char command, double x, double y) {
  return fmt::format("{}{:g} {:g}", command, std::round(x * 10) / 10, std::round(y * 10) / 10);
}

void Svg::element(const char* name, const std::string& attributes, std::string_view tip) {
  body_ += tip.empty()
               ? fmt::format("<{} {}/>", name, attributes)
               : fmt::format("<{0} {1}><title>{2}</title></{0}>", name, attributes, as_html(tip));
}

void Svg::line(double x1, double y1, double x2, double y2, const Pen& pen, double thickness) {
  stroke(path_step('M', x1, y1) + path_step('L', x2, y2), pen, thickness);
}

void Svg::stroke(const std::string& path, const Pen& pen, double thickness, std::string_view tip) {
  std::string attributes = fmt::format(R"(d="{}" fill="none" stroke="{}" stroke-width="{}")", path,
                                       pen.colour, thickness);
  if (!pen.dashes.empty()) attributes += fmt::format(R"( stroke-dasharray="{}")", pen.dashes);
  element("path", attributes, tip);
}

void Svg::fill(const std::string& path, std::string_view colour, double opacity,
               std::string_view tip) {
  std::string attributes = fmt::format(R"(d="{}" fill="{}")", path, colour);
  if (opacity < 1) attributes += fmt::format(R"( fill-opacity="{:.2g}")", opacity);
  element("path", attributes, tip);
}

void Svg::box(double x, double y, double width, double height, std::string_view colour,
              double opacity, std::string_view tip) {
  fill(path_step('M', x, y) + fmt::format("h{0:.4g}v{1:.4g}h-{0:.4g}z", width, height), colour,
       opacity, tip);
}

void Svg::dot(double x, double y, const Pen& pen, double radius, std::string_view tip) {
  const double r = 1.25 * radius;
  if (pen.shape == 0) {
    element("circle",
            fmt::format(R"(cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}")", x, y, radius, pen.colour),
            tip);
  } else if (pen.shape == 1) {
    box(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius, pen.colour, 1, tip);
  } else if (pen.shape == 2) {
    fill(path_step('M', x, y - r) + path_step('l', r, 2 * r) + path_step('l', -2 * r, 0),
         pen.colour, 1, tip);
  } else {
    fill(path_step('M', x, y - r) + path_step('l', r, r) + path_step('l', -r, r) +
             path_step('l', -r, -r),
         pen.colour, 1, tip);
  }
}

void Svg::text(double x, double y, std::string_view text, const TextStyle& style) {
  static const std::array anchors = {"start", "middle", "end"};
  const std::string shown = fitted_text(text, style.room, style.size);
  const double drop = 0.35 * style.size;
  const std::string place =
      style.upright
          ? fmt::format(R"x(transform="translate({:.1f} {:.1f})rotate(-90)")x", x + drop, y)
          : fmt::format(R"(x="{:.1f}" y="{:.1f}")", x, y + drop);
  body_ += fmt::format(R"(<text {} text-anchor="{}" font-size="{}" fill="{}">{}{}</text>)", place,
                       anchors[static_cast<std::size_t>(style.anchor)], style.size, style.colour,
                       as_html(shown), shown == text ? "" : "<title>" + as_html(text) + "</title>");
}

double Svg::x_axis(const Scale& scale, double top, double bottom, std::string_view label,
                   bool whole) {
  double taken = 0;
  for (const double tick : scale.ticks(5, whole)) {
    const double x = scale(tick);
    line(x, top, x, bottom, {grid_colour});
    const double reach = text_width(short_number(tick), 11) / 2;
    if (x - reach < taken || x + reach > width_) continue;
    text(x, bottom + 12, short_number(tick), {Anchor::middle, width_, 11, false, axis_colour});
    taken = x + reach + 4;
  }
  line(scale.from, bottom, scale.to, bottom, {axis_colour});
  const double middle = (scale.from + scale.to) / 2;
  text(middle, bottom + 30, label, {Anchor::middle, 2 * (width_ - middle)});
  return bottom + 42;
}

double Svg::legend(const std::vector<LegendEntry>& entries, double top) {
  constexpr double margin = 8;
  constexpr double row = 18;
  double x = margin;
  double y = top + row / 2;
  for (const LegendEntry& entry : entries) {
    const double room = width_ - 2 * margin - 24;
    const double needed = 24 + std::min(text_width(entry.name), room);
    if (x > margin && x + needed > width_ - margin) {
      x = margin;
      y += row;
    }
    const bool joined = entry.mark == Mark::line_and_dots;
    if (joined || entry.mark == Mark::line) line(x, y, x + 19, y, entry.pen, 2);
    if (joined || entry.mark == Mark::dots) dot(x + 9.5, y, entry.pen, 3.5);
    if (entry.mark == Mark::bars) box(x + 4, y - 6, 12, 12, entry.pen.colour);
    text(x + 24, y, entry.name, {.room = room});
    x += needed + 8;
  }
  return entries.empty() ? top : y + row / 2 + 2;
}

std::string Svg::finish(std::string_view title, double height) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:.0f} {1:.0f}" width="{0:.0f}" )"
      R"(height="{1:.0f}" role="img" aria-label="{2}" font-family="Helvetica,Arial,sans-serif" )"
      R"(stroke-linejoin="round"><rect width="100%" height="100%" fill="#fff"/>{3}</svg>)",
      width_, height, as_html(title), body_);
}

}  // namespace moot::reports
