// Several systems over several streams, ranked and tested as over the data sets of a comparison.
#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "moot/host/stream.hpp"
#include "study/studies/comparison.hpp"

namespace moot {
namespace {

std::vector<std::string> names_in(const Json& run) {
  std::vector<std::string> names;
  for (const Json& system : run.at("systems")) names.push_back(system["name"]);
  return names;
}

}  // namespace

std::string compare_streams(const std::vector<std::string>& systems, const Registry& registry,
                            const std::vector<std::string>& paths, const StreamFileOptions& options,
                            const std::string& control, double rope) {
  if (paths.empty()) fail<WrongCall>("a comparison needs at least one stream");
  for (const auto& [name, file] : {std::pair("output", &options.output),
                                   {"weights", &options.weights},
                                   {"checkpoint", &options.checkpoint},
                                   {"events", &options.events},
                                   {"labels", &options.labels}}) {
    if (!file->empty())
      fail<WrongCall>("{} is for one stream, so it does not go with {}", option(name),
                      option("data"));
  }
  const Judging judging{.metric = options.metric, .control = control, .rope = rope};
  std::vector<Json> runs(paths.size());
  ProgressCounter progress("streams", paths.size(), paths.size());
  parallel_for(paths.size(), [&](std::size_t d) {
    runs[d] = Json::parse(stream_file(systems, registry, paths[d], options));
    if (runs[d]["labelled_rows"] == 0) fail("{}: has no labelled row after its warm-up", paths[d]);
    check_judging(judging, names_in(runs[d]));
    progress.step(1);
  });

  Json json;
  for (const char* key : {"command", "version", "plugins", "seed", "systems"})
    json[key] = runs[0][key];
  for (Json& run : runs) {
    for (Json& result : run["results"]) {
      json["results"].push_back({{"data", run["data"]}});
      json["results"].back().update(result);
    }
    json["data"].push_back({{"name", run["data"]}});
    for (const char* key :
         {"data", "results", "command", "version", "plugins", "seed", "systems", "metric"})
      run.erase(key);
    json["data"].back().update(run);
  }
  add_ranks(json, names_in(json), judging);
  return dump_json(json);
}

}  // namespace moot
