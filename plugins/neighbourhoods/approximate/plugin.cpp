// Approximate nearest neighbours. A graph proposes rows that are near a query, in a time that grows
// slowly with the number of rows. It may miss some of the nearest, but the distances are exact.
#include <numeric>
#include <optional>

#include "moot/neighbourhood.hpp"
#include "neighbourhoods/approximate/graph.hpp"

namespace moot::approximate {

class Approximate {
 public:
  static constexpr const char* name = "approximate";
  static constexpr const char* help =
      "most of the nearest rows, found quickly among very many by a graph (hnswlib)";
  static constexpr bool ignores_labels = true;
  /// Weights do not change which rows are near. The host passes them on to the measures.
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return {Parameter::choice("metric", {"euclidean", "manhattan", "cosine"},
                              "the distance between rows, which the measures must ask for too"),
            Parameter::integer("breadth", 32, "candidates that a search keeps; more miss fewer")
                .between(1, 100'000),
            Parameter::integer("build_breadth", 48, "candidates for the links of a row")
                .between(1, 100'000),
            Parameter::integer("links", 16, "links that a new row makes in each layer of the graph")
                .between(2, 200)};
  }

  explicit Approximate(const Setup& setup)
      : points_(setup.inputs(), metric_of(setup)),
        effort_{static_cast<std::size_t>(setup.integer("links")),
                static_cast<std::size_t>(setup.integer("build_breadth")),
                static_cast<std::size_t>(setup.integer("breadth"))},
        seed_(setup.seed()),
        host_(setup.host()) {}

  void fit(const Block& validation) {
    points_.assign(validation.features());
    graph_.reset();
    if (points_.size() <= effort_.breadth) return;
    if (!graph_.emplace(points_, effort_).build(points_, seed_, host_)) graph_.reset();
  }

  void search(const Block& block, Matrix<std::uint32_t> slots, Matrix<double> distances) const {
    const std::size_t k = slots.columns();
    if (k > points_.size()) throw std::runtime_error("the saved state has too few rows");
    constexpr std::size_t chunk = 16;
    host_.parallel_for((block.rows() + chunk - 1) / chunk, [&](std::size_t c) {
      std::vector<double> query(block.features().columns());
      std::vector<std::uint32_t> candidates;
      for (std::size_t r = c * chunk; r < std::min(block.rows(), (c + 1) * chunk); ++r) {
        points_.place(block.features().row(r), query);
        list_candidates(query, k, candidates);
        points_.rank(query, candidates, slots.row(r), distances.row(r));
      }
    });
  }

  /// A window is searched exactly from its first move on. hnswlib can replace a node, but it draws
  /// random numbers that it does not save, so a stream would go on differently from a checkpoint.
  void put(const Block& row, std::size_t slot) {
    graph_.reset();
    points_.put(row.features().row(0), slot);
  }

  void add_class(const std::string& /*label*/) {}

  void state(Archive& archive) {
    bool has_graph = graph_.has_value();
    archive(points_, has_graph);
    if (!archive.loading()) {
      if (graph_) graph_->save(archive);
      return;
    }
    graph_.reset();
    if (!has_graph) return;
    archive.require(points_.size() > 0);
    graph_.emplace(points_, effort_).load(archive, points_);
  }

 private:
  /// All rows are candidates if the graph leads to too few, or if so many are wanted that reading
  /// them all is quicker.
  void list_candidates(std::span<const double> query, std::size_t k,
                       std::vector<std::uint32_t>& candidates) const {
    candidates.clear();
    if (graph_ && k <= points_.size() / 4) graph_->propose(query, k, candidates);
    if (candidates.size() == k) return;
    candidates.resize(points_.size());
    std::iota(candidates.begin(), candidates.end(), 0);
  }

  Points points_;
  Effort effort_;
  std::uint64_t seed_;
  Host host_;
  std::optional<Graph> graph_;
};

}  // namespace moot::approximate

MOOT_PLUGIN(moot::neighbourhood<moot::approximate::Approximate>())
