// Warnings, progress, interruption and the names of options belong to a call; errors have types.
#include <doctest/doctest.h>

#include <map>
#include <thread>

#include "data/reading.hpp"
#include "moot/classifier.hpp"
#include "moot/host/call.hpp"
#include "moot/host/study.hpp"
#include "system/fixture.hpp"

namespace {

/// Warns with its `word` from the host's threads. Without a word it waits to be stopped.
class Talker {
 public:
  static constexpr const char* name = "talker";
  static constexpr const char* help = "warns";
  static moot::Parameters parameters() { return {moot::Parameter::text("word", "its warning")}; }
  inline static std::atomic<bool> is_waiting = false;

  explicit Talker(const moot::Setup& setup) : host_(setup.host()), word_(setup.text("word")) {}
  void fit(const moot::Training& /*training*/) {
    if (word_ == "throw") throw std::runtime_error("out of order");
    if (word_ != "wait") {
      return host_.parallel_for(50, [&](std::size_t i) { host_.warn(word_ + std::to_string(i)); });
    }
    is_waiting = true;
    while (!host_.should_stop()) std::this_thread::yield();
  }
  static void predict(const moot::Input& /*rows*/, moot::Matrix<double> /*degrees*/) {}

 private:
  moot::Host host_;
  std::string word_;
};

void fit_talker(const std::string& word) {
  moot::Registry registry = fixture::registry();
  registry.add(moot::classifier<Talker>());
  const std::string entry = R"({"classifier": {"type": "talker", "word": ")" + word + "\"}}";
  moot::Model::fit(
      moot::System::parse(R"({"aggregator": "mean", "team": [)" + entry + "]}", registry),
      fixture::Sample(20, 2, 1).data);
}

}  // namespace

TEST_CASE("two calls at once each get their own warnings, and the process gets none") {
  const moot::test::Warnings of_process;
  const auto talk = [](const std::string& word, std::vector<std::string>* heard) {
    const moot::CallScope scope({.on_warning = [&](const auto& text) { heard->push_back(text); }});
    fit_talker(word);
  };
  std::map<std::string, std::vector<std::string>> heard{{"left", {}}, {"right", {}}};
  std::jthread other(talk, "left", &heard["left"]);
  talk("right", &heard["right"]);
  other.join();
  for (const auto& [word, warnings] : heard) {
    CHECK(warnings.size() == 50);
    for (const std::string& warning : warnings) CHECK(warning.find(word) != std::string::npos);
  }
  CHECK(of_process.text.empty());
}

TEST_CASE("stopping one call reaches its plugin, and no other call") {
  std::atomic<bool> stop = false;
  std::jthread stopped([&] {
    const moot::CallScope scope({.stop = &stop});
    CHECK_THROWS_AS(fit_talker("wait"), moot::Interrupted);
  });
  while (!Talker::is_waiting) std::this_thread::yield();
  stop = true;
  CHECK(fixture::fitted("qda-elm", fixture::Sample(100, 2, 1)).members() == 20);
}

TEST_CASE("a comparison tells its caller of every fold") {
  const fixture::Sample sample(100, 2, 1);
  std::vector<std::size_t> done;
  const moot::CallScope scope(
      {.on_progress = [&](const moot::Progress& progress) { done.push_back(progress.done); }});
  const moot::Experiment experiments[] = {{&sample.data, {.folds = 4}}};
  moot::run_comparison(moot::load_systems({"qda-mean"}, fixture::registry()), experiments);
  CHECK(done == std::vector<std::size_t>{0, 1, 2, 3, 4});
}

TEST_CASE("a message names an option as the caller spells it") {
  const auto ambiguous = [] {
    return moot::test::error_of([] { moot::test::read_text("a;b\n1,234;x\n2,345;y\n"); });
  };
  // A new thread is outside every scope.
  std::jthread([&] {
    CHECK(ambiguous().c_str() == doctest::Contains("pass .decimal = '.' or .decimal = ','"));
  }).join();
  const moot::CallScope scope({.spell_option = moot::spell_as_flag});
  CHECK(ambiguous().c_str() == doctest::Contains("pass --decimal point or --decimal comma"));
}

TEST_CASE("the type of an error tells who is at fault") {
  const moot::Registry& registry = fixture::registry();
  CHECK_THROWS_AS(moot::System::parse(R"({"team": 3})", registry), moot::BadInput);
  CHECK_THROWS_AS(moot::Model::from_bytes("no model", registry), moot::BadInput);
  CHECK_THROWS_AS(moot::read_dataset("no such file.csv"), moot::BadInput);

  fixture::Sample sample(40, 2, 1);
  moot::Model model = fixture::fitted("qda-mean", sample);
  CHECK_THROWS_AS(model.observe(sample.rows()), moot::WrongCall);
  sample.data.columns[0].values.pop_back();
  CHECK_THROWS_AS(fixture::fitted("qda-mean", sample), moot::WrongCall);

  CHECK_THROWS_AS(model.save("no such folder/model.moot"), moot::Failure);
  CHECK_THROWS_WITH_AS(fit_talker("throw"), doctest::Contains("out of order"), moot::Failure);
}
