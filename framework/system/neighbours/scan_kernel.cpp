// Each query keeps the least score in each of a few interleaved groups of points. The k-th least of
// those is at least the k-th least score of all, and close to it, so it gives a threshold with no
// heap and no branch in the inner loop.
#include "system/neighbours/scan_kernel.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <span>

#include "moot/sdk/matrix.hpp"

// The kernels keep vectors in arrays, which those of no fixed size, such as SVE's, cannot be in.
#define HWY_DISABLED_TARGETS ~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "system/neighbours/scan_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moot::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, panel_width / 2>;
using FloatVector = hn::Vec<Floats>;
constexpr std::size_t lanes = hn::MaxLanes(Floats());
/// Six queries by two vectors fill the sixteen registers of AVX2.
constexpr std::size_t tile_queries = 6;
/// The panels of a run have a bit each.
using PanelBits = std::uint64_t;
constexpr std::size_t longest_run = 64;

/// A panel in which some lanes passed the threshold of their time.
struct Passed {
  std::uint32_t panel;
  std::uint32_t lanes;
  float least;
};

using Words = hn::RebindToUnsigned<Floats>;
using WordVector = hn::Vec<Words>;

struct FloatProduct {
  static bool adds_nothing(std::uint32_t word) { return __builtin_bit_cast(float, word) == 0; }
  static HWY_INLINE WordVector add(WordVector a, WordVector b, WordVector sum) {
    const Floats tag;
    return BitCast(Words(), MulAdd(BitCast(tag, a), BitCast(tag, b), BitCast(tag, sum)));
  }
  static HWY_INLINE FloatVector score(WordVector sum) { return BitCast(Floats(), sum); }
  static HWY_INLINE WordVector least(WordVector a, WordVector b) {
    return BitCast(Words(), Min(score(a), score(b)));
  }
};

struct FloatGap : FloatProduct {
  /// A query's 0 still adds the point's absolute value.
  static bool adds_nothing(std::uint32_t /*word*/) { return false; }
  static HWY_INLINE WordVector add(WordVector a, WordVector b, WordVector sum) {
    const Floats tag;
    return BitCast(Words(), BitCast(tag, sum) + AbsDiff(BitCast(tag, a), BitCast(tag, b)));
  }
};

struct ShortProducts {
  using Ints = hn::RebindToSigned<Floats>;

  static bool adds_nothing(std::uint32_t word) { return word == 0; }
  static HWY_INLINE WordVector add(WordVector a, WordVector b, WordVector sum) {
#if HWY_TARGET == HWY_SCALAR
    const auto half = [](WordVector word, int shift) {
      return static_cast<std::int16_t>(GetLane(word) >> shift);
    };
    return sum + Set(Words(), half(a, 0) * half(b, 0) + half(a, 16) * half(b, 16));
#else
    const hn::Repartition<std::int16_t, Words> shorts;
    auto odd = Zero(Ints());
    const auto even = ReorderWidenMulAccumulate(Ints(), BitCast(shorts, a), BitCast(shorts, b),
                                                Zero(Ints()), odd);
    return sum + BitCast(Words(), RearrangeToOddPlusEven(even, odd));
#endif
  }
  static HWY_INLINE FloatVector score(WordVector sum) {
    return ConvertTo(Floats(), BitCast(Ints(), sum));
  }
  static HWY_INLINE WordVector least(WordVector a, WordVector b) {
    return BitCast(Words(), Min(BitCast(Ints(), a), BitCast(Ints(), b)));
  }
};

/// The words of the queries that are scored together.
struct Tile {
  /// Where the line of each word starts, in lanes from the start of a panel.
  std::span<const std::uint32_t> places;
  /// By word, and then by query. They are floats, since AMD's processors spread those over a vector
  /// at no cost.
  const float* values;
};

/// The tile of `count` queries from `first` on, kept in `places` and `values`. A word that adds
/// nothing to any of them is left out. That is most words of one-hot columns, since a value at the
/// centre is coded as 0.
template <class Term>
Tile tile_of(const ScanJob& job, std::size_t first, std::size_t count, std::uint32_t* places,
             float* values) {
  std::size_t kept = 0;
  for (std::size_t j = 0; j < job.words; ++j) {
    bool adds = false;
    for (std::size_t q = 0; q < count; ++q) {
      const std::uint32_t word = job.queries[(first + q) * job.words + j];
      values[kept * count + q] = __builtin_bit_cast(float, word);
      adds |= !Term::adds_nothing(word);
    }
    places[kept] = (j + 1) * panel_width;
    // The next word overwrites one that is not kept.
    kept += adds ? 1 : 0;
  }
  return {{places, kept}, values};
}

/// Sums the terms of `Queries` queries with a run of panels. Marks, for each query, the panels that
/// hold a score within its limit.
template <class Term, std::size_t Queries, std::size_t Vectors>
HWY_NOINLINE void score_tile(const ScanJob& job, const Tile tile, std::size_t first,
                             std::size_t count, const float* HWY_RESTRICT limits,
                             PanelLine* HWY_RESTRICT lines, PanelBits* HWY_RESTRICT marks) {
  const Floats tag;
  const std::size_t words = job.words;
  std::fill_n(marks, Queries, 0);
  for (std::size_t p = 0; p < count; ++p) {
    const PanelLine* panel = job.panels + (first + p) * (words + 1);
    for (std::size_t part = 0; part < panel_width; part += Vectors * lanes) {
      WordVector sums[Queries][Vectors];
      HWY_UNROLL(8)
      for (std::size_t q = 0; q < Queries; ++q) {
        HWY_UNROLL(4)
        for (std::size_t v = 0; v < Vectors; ++v) {
          sums[q][v] = Load(Words(), panel->lanes + part + v * lanes);
        }
      }
      const float* word = tile.values;
      HWY_UNROLL(2)
      for (const std::uint32_t place : tile.places) {
        const std::uint32_t* line = reinterpret_cast<const std::uint32_t*>(panel) + part + place;
        WordVector points[Vectors];
        HWY_UNROLL(4)
        for (std::size_t v = 0; v < Vectors; ++v) {
          points[v] = Load(Words(), line + v * lanes);
        }
        HWY_UNROLL(8)
        for (std::size_t q = 0; q < Queries; ++q) {
          const WordVector value = BitCast(Words(), Set(tag, word[q]));
          HWY_UNROLL(4)
          for (std::size_t v = 0; v < Vectors; ++v) {
            sums[q][v] = Term::add(value, points[v], sums[q][v]);
          }
        }
        word += Queries;
      }
      HWY_UNROLL(8)
      for (std::size_t q = 0; q < Queries; ++q) {
        WordVector least = sums[q][0];
        HWY_UNROLL(4)
        for (std::size_t v = 0; v < Vectors; ++v) {
          Store(sums[q][v], Words(), lines[p * tile_queries + q].lanes + part + v * lanes);
          if (v > 0) least = Term::least(least, sums[q][v]);
        }
        marks[q] |= PanelBits{!AllFalse(tag, Term::score(least) <= Set(tag, limits[q]))} << p;
      }
    }
  }
}

/// One query's sums for a run of panels that starts at `first`.
template <class Term>
struct RunScores {
  const PanelLine* lines;
  std::size_t first;
  PanelBits marks;

  [[nodiscard]] FloatVector at(std::size_t panel, std::size_t lane) const {
    return Term::score(Load(Words(), lines[panel * tile_queries].lanes + lane));
  }

  /// A score beyond the limit could not lower the k-th least, so only marked panels count.
  void lower(float* minima, std::size_t group_panels) const {
    const Floats tag;
    for (PanelBits left = marks; left != 0; left &= left - 1) {
      const std::uint32_t p = std::countr_zero(left);
      float* least = minima + static_cast<std::uint32_t>(first + p) %
                                  static_cast<std::uint32_t>(group_panels) * panel_width;
      for (std::size_t i = 0; i < panel_width; i += lanes)
        Store(Min(at(p, i), Load(tag, least + i)), tag, least + i);
    }
  }

  /// Notes which scores of the marked panels are within the limit.
  void collect(float limit, std::vector<Passed>& passed) const {
    const Floats tag;
    for (PanelBits left = marks; left != 0; left &= left - 1) {
      const std::size_t p = std::countr_zero(left);
      FloatVector least = at(p, 0);
      std::uint32_t within = 0;
      for (std::size_t i = 0; i < panel_width; i += lanes) {
        std::uint8_t bits[8] = {};
        StoreMaskBits(tag, at(p, i) <= Set(tag, limit), bits);
        within |= static_cast<std::uint32_t>(lanes > 8 ? bits[0] | bits[1] << 8 : bits[0]) << i;
        least = Min(least, at(p, i));
      }
      passed.push_back(
          {static_cast<std::uint32_t>(first + p), within, GetLane(MinOfLanes(tag, least))});
    }
  }
};

/// The k-th least of `groups` values, by counting how many lie at or below each.
float kth_least(const float* minima, std::size_t groups, std::size_t k) {
  const Floats tag;
  const hn::RebindToSigned<Floats> counts;
  FloatVector best = Set(tag, HUGE_VALF);
  for (std::size_t i = 0; i < groups; i += 2 * lanes) {
    const FloatVector values[2] = {Load(tag, minima + i), Load(tag, minima + i + lanes)};
    hn::Vec<decltype(counts)> below[2] = {Zero(counts), Zero(counts)};
    for (std::size_t j = 0; j < groups; ++j) {
      for (std::size_t v = 0; v < 2; ++v) {
        below[v] = below[v] - BitCast(counts, VecFromMask(tag, Set(tag, minima[j]) <= values[v]));
      }
    }
    for (std::size_t v = 0; v < 2; ++v) {
      const auto enough = RebindMask(tag, below[v] > Set(counts, static_cast<int>(k) - 1));
      best = Min(best, IfThenElse(enough, values[v], best));
    }
  }
  return GetLane(MinOfLanes(tag, best));
}

template <class Term>
void scan_words(const ScanJob& job) {
  // A run of panels stays in the second-level cache while every query passes over it.
  const std::size_t run =
      job.query_count == 1 ? longest_run : std::clamp<std::size_t>(1024 / (job.words + 1), 16, 32);
  const std::size_t groups = (5 * job.k / 2 / panel_width + 1) * panel_width;
  const std::size_t count = job.query_count;
  const std::size_t tiled = count - count % tile_queries;

  const Scratch<PanelLine> lines(tile_queries * run + count * groups / panel_width);
  auto* minima = reinterpret_cast<float*>(&lines[tile_queries * run]);
  std::fill_n(minima, count * groups, HUGE_VALF);
  const Scratch<float> limits(count, FLT_MAX);
  const Scratch<std::vector<Passed>> passed(count);
  for (auto& list : passed) list.clear();
  const auto size_of_tile = [&](std::size_t q) { return q < tiled ? tile_queries : 1; };
  const Scratch<std::uint32_t> places(count * job.words);
  const Scratch<float> values(count * job.words);
  // tiles[q] is the tile that starts at query q. The other entries are unused.
  const Scratch<Tile> tiles(count);
  for (std::size_t q = 0; q < count; q += size_of_tile(q)) {
    tiles[q] =
        tile_of<Term>(job, q, size_of_tile(q), &places[q * job.words], &values[q * job.words]);
  }

  for (std::size_t first = 0, due = 0; first < job.panel_count; first += run) {
    const std::size_t panels = std::min(run, job.panel_count - first);
    // The limit falls ever more slowly, so it is renewed ever more rarely.
    const bool renew = first >= due || first + panels == job.panel_count;
    if (renew) due = 3 * first + 2 * run;
    for (std::size_t q = 0; q < count;) {
      const std::size_t step = size_of_tile(q);
      PanelBits marks[tile_queries];
      const auto score = q < tiled
                             ? score_tile<Term, tile_queries, 2>
                             : score_tile<Term, 1, std::min<std::size_t>(4, panel_width / lanes)>;
      score(job, tiles[q], first, panels, &limits[q], lines.data(), marks);
      for (std::size_t i = 0; i < step; ++i, ++q) {
        const RunScores<Term> scores{&lines[i], first, marks[i]};
        scores.lower(minima + q * groups, groups / panel_width);
        if (renew) limits[q] = job.limit(q, kth_least(minima + q * groups, groups, job.k));
        scores.collect(limits[q], passed[q]);
      }
    }
  }

  for (std::size_t q = 0; q < count; ++q) {
    std::size_t kept = 0;
    for (const Passed& panel : passed[q]) {
      const bool still = panel.least <= limits[q];
      passed[q][kept] = panel;
      kept += still ? 1 : 0;
    }
    for (std::size_t i = 0; i < kept; ++i) {
      for (std::uint32_t left = passed[q][i].lanes; left != 0; left &= left - 1) {
        job.found[q].push_back(passed[q][i].panel * panel_width + std::countr_zero(left));
      }
    }
  }
}

void scan(const ScanJob& job) {
  switch (job.term) {
    case ScanTerm::float_product:
      return scan_words<FloatProduct>(job);
    case ScanTerm::float_gap:
      return scan_words<FloatGap>(job);
    case ScanTerm::short_products:
      return scan_words<ShortProducts>(job);
  }
}

}  // namespace moot::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moot {
HWY_EXPORT(scan);
void scan_panels(const ScanJob& job) { HWY_DYNAMIC_DISPATCH(scan)(job); }
}  // namespace moot
#endif
