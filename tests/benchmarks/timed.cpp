// Moot's side of the benchmarks: times one library call, apart from process start and file reading.
//
// Usage: timed THREADS JOB ARGUMENTS...
// Prints the seconds of the call, and writes its answers as doubles to answers.bin.
#include <fmt/format.h>

#include <functional>
#include <map>

#include "core/base/files.hpp"
#include "core/base/stopwatch.hpp"
#include "data/rows.hpp"
#include "moot/host/compare.hpp"
#include "moot/host/model.hpp"
#include "moot/host/read.hpp"
#include "moot/host/runtime.hpp"
#include "system/neighbours/index.hpp"

namespace {
using namespace moot;
using Words = std::vector<std::string>;
using Answers = std::vector<double>;

/// The first call of a process also starts the threads and touches fresh memory, which a peer's
/// long-lived process has behind it; so a short call is timed on its second run.
double time_call(const std::function<void()>& call) {
  const Stopwatch first;
  call();
  if (first.seconds() > 1) return first.seconds();
  const Stopwatch second;
  call();
  return second.seconds();
}

/// SYSTEM TRAINING QUERIES [SETTING...]
struct Batch {
  explicit Batch(const Words& words)
      : system(System::load(words.at(0), Registry(), {words.begin() + 3, words.end()})),
        training(read_dataset(words.at(1))),
        queries(read_dataset(words.at(2))) {}
  System system;
  Dataset training;
  Dataset queries;
};

double time_fit(const Words& words, Answers& answers) {
  const Batch job(words);
  std::vector<Model> models;
  const double seconds = time_call([&] { models.push_back(Model::fit(job.system, job.training)); });
  answers = models.back().predict(job.queries);
  return seconds;
}

template <bool OneAtATime>
double time_predict(const Words& words, Answers& answers) {
  const Batch job(words);
  const Model model = Model::fit(job.system, job.training);
  const BoundRows buffer(job.queries, model.schema(), first_rows(job.queries.rows()));
  const Rows rows = buffer.rows();
  const std::size_t step = OneAtATime ? 1 : rows.count;
  answers.resize(rows.count * model.classes().size());
  return time_call([&] {
    for (std::size_t r = 0; r < rows.count; r += step) {
      model.predict(slice(rows, model.schema().inputs.size(), r, step),
                    {&answers[r * model.classes().size()]});
    }
  });
}

/// POINTS QUERIES COLUMNS K, the first two being files of doubles.
template <bool WithBuild>
double time_search(const Words& words, Answers& answers) {
  const std::string points = read_file(words.at(0));
  const std::string queries = read_file(words.at(1));
  const std::size_t columns = std::stoul(words.at(2));
  const std::size_t k = std::stoul(words.at(3));
  const auto rows_of = [&](const std::string& bytes) {
    return bytes.size() / sizeof(double) / columns;
  };
  const auto build = [&] {
    return PointIndex({rows_of(points), columns, 0}, MOOT_EUCLIDEAN,
                      reinterpret_cast<const double*>(points.data()));
  };
  PointIndex index = build();
  std::vector<std::uint32_t> slots(rows_of(queries) * k);
  std::vector<double> distances(slots.size());
  const double seconds = time_call([&] {
    if (WithBuild) index = build();
    index.search(reinterpret_cast<const double*>(queries.data()), rows_of(queries), k, nullptr,
                 slots.data(), distances.data());
  });
  answers.assign(slots.begin(), slots.end());
  return seconds;
}

/// DATA SYSTEM...
double time_compare(const Words& words, Answers& answers) {
  const Dataset data = read_dataset(words.at(0));
  std::vector<System> systems;
  for (const std::string& name : std::span(words).subspan(1))
    systems.push_back(System::load(name, Registry()));
  return time_call([&] {
    answers.clear();
    for (const Result& result : compare(systems, data)) answers.push_back(result.error);
  });
}

/// SYSTEM WARMUP STREAM [SETTING...]; fitting counts too.
double time_stream(const Words& words, Answers& answers) {
  const Batch job(words);
  const Dataset& stream = job.queries;
  const Schema schema = Model::fit(job.system, job.training).schema();
  const BoundRows buffer(stream, schema, first_rows(stream.rows()));
  answers.resize(stream.rows() * job.training.classes.size());
  return time_call([&] {
    Model model = Model::fit(job.system, job.training);
    auto out = answers.begin();
    for (std::size_t r = 0; r < stream.rows(); ++r) {
      const Observation seen = model.observe(slice(buffer.rows(), schema.inputs.size(), r, 1));
      out = std::ranges::copy(seen.probabilities, out).out;
      model.learn(seen.ticket, stream.classes[stream.labels[r]]);
    }
  });
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, double (*)(const Words&, Answers&)> jobs = {
      {"fit", time_fit},
      {"predict", time_predict<false>},
      {"predict-singly", time_predict<true>},
      {"search", time_search<false>},
      {"build-and-search", time_search<true>},
      {"compare", time_compare},
      {"stream", time_stream}};
  if (argc < 5 || !jobs.contains(argv[2])) throw Error("usage: timed THREADS JOB ARGUMENTS...");
  set_threads(std::stoul(argv[1]));
  Answers answers;
  fmt::print("{}\n", jobs.at(argv[2])({argv + 3, argv + argc}, answers));
  write_file("answers.bin",
             {reinterpret_cast<const char*>(answers.data()), answers.size() * sizeof(double)});
  return 0;
} catch (const std::exception& problem) {
  std::fprintf(stderr, "timed: %s\n", problem.what());
  return 1;
}
