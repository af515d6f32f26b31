// Any bytes, as the body of a request, get a reply in JSON. A refusal has changed nothing, and a
// restart finds whatever else was done. The first byte chooses the route.
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "exercise.hpp"
#include "fronts/server/routes.hpp"
#include "input_file.hpp"
#include "moot/host/read.hpp"

namespace moot::fuzz {
namespace {

/// A model with a number, a category and a date, in a folder that goes when the fuzzer ends.
struct Fixture {
  Fixture() {
    std::filesystem::create_directory(folder);
    std::string table = "x,colour,at.day,class\n";
    for (int i = 0; i < 12; ++i) {
      table += std::to_string(i % 5 * 0.3) + (i % 3 == 0 ? ",red" : ",blue") + ",2021-03-1" +
               std::to_string(i % 7) + (i % 2 == 0 ? ",a\n" : ",b\n");
    }
    const Dataset data = read_dataset(as_file(table));
    const char* system = R"({"team": [{"classifier": {"type": "knn", "window": 8}},
      {"classifier": "tree"}], "aggregator": "hedge", "drift": "adwin"})";
    Model::fit(System::load(as_file(system), quiet_registry()), data).save(model);
  }
  ~Fixture() { std::filesystem::remove_all(folder); }

  std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("moot-fuzz-" + std::to_string(getpid()));
  std::string model = folder / "model.moot";
  std::string checkpoint = folder / "live.moot";
};

auto state_of(const Service& service) {
  const Service::Status status = service.status();
  const std::string row = R"({"x": 0.5, "colour": "red"})";
  return std::tuple(status.observed, status.learnt, status.pending,
                    service.predict({&row, 1}).probabilities);
}

/// Returns the HTTP status.
int ask(Service& service, const char* path, std::string_view body) {
  const auto before = state_of(service);
  const server::Reply reply = server::Routes(service, "m", 20).answer("POST", path, body);
  const nlohmann::json json = nlohmann::json::parse(reply.body, nullptr, false);
  require(json.is_object(), "a reply is a JSON object");
  if (reply.status == 200 || (reply.status == 409 && !service.learns())) return reply.status;
  require(reply.status == 400 || reply.status == 413, "a refusal is the client's fault");
  require(json.contains("error") && state_of(service) == before, "a refusal changes nothing");
  return reply.status;
}

void ask_to_change(const Fixture& fixture, const char* path, std::string_view body) {
  std::filesystem::remove(fixture.checkpoint);
  std::filesystem::remove(fixture.checkpoint + ".journal");
  std::optional<Service> service;
  const auto start = [&] {
    service.emplace(fixture.model, quiet_registry(), ServiceOptions{fixture.checkpoint});
  };
  start();
  ask(*service, "/observe", R"({"rows": [{"x": 1}, {"x": 2}], "ids": ["p", 1]})");
  if (ask(*service, path, body) != 200) return;
  const auto before = state_of(*service);
  start();
  require(state_of(*service) == before, "a restart finds the same state");
}

}  // namespace
}  // namespace moot::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace moot::fuzz;
  static const Fixture fixture;
  static moot::Service predictor(fixture.model, quiet_registry());
  if (size == 0) return 0;
  const std::string_view body(reinterpret_cast<const char*>(bytes) + 1, size - 1);
  const char* path =
      std::array{"/predict", "/observe", "/learn", "/v2/models/m/infer"}[bytes[0] % 4];
  // A service that learns is slow to start, so it gets only the bodies that come as far as that.
  if (ask(predictor, path, body) == 409) ask_to_change(fixture, path, body);
  return 0;
}
