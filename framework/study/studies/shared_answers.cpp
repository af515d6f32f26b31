#include "study/studies/shared_answers.hpp"

#include <fmt/format.h>

#include "core/base/parallel.hpp"
#include "core/base/stopwatch.hpp"

namespace moot {

bool SharedAnswers::suits(const Model& model, std::size_t rows) {
  constexpr std::size_t most_cells = 1 << 22;
  const Neighbourhoods& neighbourhoods = combiner_of(model).neighbourhoods();
  std::size_t cells = team_of(model).cells_per_row();
  for (std::size_t search = 0; search < neighbourhoods.searches(); ++search) {
    cells += 3 * std::min(neighbourhoods.how(search).k, most_cells);
  }
  return rows * cells <= most_cells;
}

SharedAnswers::SharedAnswers(const Team& team, const Rows& rows)
    : block_rows_(team.block_rows()), blocks_((rows.count + block_rows_ - 1) / block_rows_) {
  const Stopwatch clock;
  parallel_chunks(rows.count, block_rows_, [&](std::size_t first, std::size_t count) {
    blocks_[first / block_rows_].answer(
        team, slice(rows, team.encoder.schema.inputs.size(), first, count));
  });
  answer_seconds_ = clock.seconds();
}

const SharedAnswers::Searched& SharedAnswers::searched(const Combiner& combiner,
                                                       std::size_t search) {
  const moot_neighbourhood& how = combiner.neighbourhoods().how(search);
  const auto [entry, fresh] = searches_.try_emplace(fmt::format(
      "{} {} {} {} {} {}", how.metric, how.balanced, how.window, how.k,
      combiner.neighbourhoods().validation_rows(), combiner.system().neighbourhood_key));
  Searched& result = entry->second;
  if (!fresh) return result;
  const Stopwatch clock;
  result.by_block.resize(blocks_.size());
  parallel_for(blocks_.size(), [&](std::size_t b) {
    combiner.neighbourhoods().run_search(search, blocks_[b].open(combiner), result.by_block[b]);
  });
  result.seconds = clock.seconds();
  return result;
}

double SharedAnswers::predict(const Model& model, const Outputs& outputs) {
  const Combiner& combiner = combiner_of(model);
  double shared_seconds = answer_seconds_;
  std::vector<std::vector<const FoundNeighbours*>> found(blocks_.size());
  for (std::size_t search = 0; search < combiner.neighbourhoods().searches(); ++search) {
    const Searched& result = searched(combiner, search);
    shared_seconds += result.seconds;
    for (std::size_t b = 0; b < blocks_.size(); ++b) found[b].push_back(&result.by_block[b]);
  }
  const Stopwatch clock;
  parallel_for(blocks_.size(), [&](std::size_t b) {
    blocks_[b].open(combiner);
    blocks_[b].block.borrow(found[b]);
    combine_block(combiner, blocks_[b].block, outputs, b * block_rows_);
  });
  return shared_seconds + clock.seconds();
}

}  // namespace moot
