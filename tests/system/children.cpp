// A child classifier must behave as a new one that was given the same rows.
#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "moot/classifier.hpp"
#include "moot/sdk/child.hpp"
#include "system/fixture.hpp"

namespace {

/// What a test does with a child. It runs within the parent's fit.
using Errand = std::function<void(moot::ChildClassifier&, const moot_child&)>;
Errand errand;

class Parent {
 public:
  static constexpr const char* name = "parent";
  static constexpr const char* help = "lends its child to the test";
  static moot::Parameters parameters() {
    return {moot::Parameter::child("child", MOOT_CLASSIFIER, "any")};
  }
  explicit Parent(const moot::Setup& setup) : child_(setup, "child", fixture::width) {
    moot::detail::call(setup.abi().child, &setup.abi(), "child", fixture::width, &handle_);
  }
  void fit(const moot::Training& /*training*/) { errand(child_, handle_); }
  static void predict(const moot::Input& /*rows*/, moot::Matrix<double> /*degrees*/) {}

 private:
  moot::ChildClassifier child_;
  moot_child handle_{};
};

/// A classifier with a table of which the host has never heard.
struct Stranger {
  static constexpr const char* name = "stranger";
  static constexpr const char* help = "has a table of its own";
  static void predict(const moot::Input& /*rows*/, moot::Matrix<double> /*degrees*/) {}
  int secret = 42;

  struct Table {
    int (*tell)(const void* self);
  };
  static const moot_component* component() {
    static const moot_component extended = [] {
      moot_component made = *moot::classifier<Stranger>();
      made.table = [](const moot_component* self, const char* id) -> const void* {
        static constexpr Table own{
            [](const void* instance) { return static_cast<const Stranger*>(instance)->secret; }};
        if (std::string_view(id) == "example.secret") return &own;
        return moot::classifier<Stranger>()->table(self, id);
      };
      return made;
    }();
    return &extended;
  }
};

/// The parent's system has five classes.
void with_child(const std::string& child, const Errand& run) {
  moot::Registry registry = fixture::registry();
  registry.add(moot::classifier<Parent>());
  registry.add(Stranger::component());
  bool has_run = false;
  errand = [&](moot::ChildClassifier& given, const moot_child& handle) {
    run(given, handle);
    has_run = true;
  };
  const std::string entry = R"({"classifier": {"type": "parent", "child": )" + child + "}}";
  moot::Model::fit(
      moot::System::parse(R"({"aggregator": "mean", "team": [)" + entry + "]}", registry),
      fixture::Sample(50, 5, 1).data);
  REQUIRE(has_run);
}

moot::Matrix<const double> features_of(const fixture::Sample& sample) {
  return {sample.values.data(), sample.data.rows(), fixture::width};
}

void fit_child(moot::ChildClassifier& child, const fixture::Sample& sample) {
  child.fit(features_of(sample), sample.data.labels, sample.data.classes.size());
}

/// The degrees on some rows. The buffer goes on for as long again, and that part must stay zero.
std::vector<double> answers_of(const moot::ChildClassifier& child, std::size_t classes) {
  const fixture::Sample query(20, classes, 9);
  std::vector<double> degrees(40 * classes);
  child.predict(features_of(query), {degrees.data(), 20, classes});
  REQUIRE(std::all_of(degrees.begin() + std::ssize(degrees) / 2, degrees.end(),
                      [](double degree) { return degree == 0; }));
  return degrees;
}

double sum_of(const std::vector<double>& degrees) {
  return std::accumulate(degrees.begin(), degrees.end(), 0.0);
}

}  // namespace

TEST_CASE("a child honours its class count, and a second fit keeps nothing of the first") {
  const fixture::Sample first(90, 7, 2);
  const fixture::Sample second(60, 2, 3);
  for (const char* type : {"tree", "lda", "qda", "naive_bayes", "knn", "logistic", "svm"}) {
    INFO(type);
    const std::string child = '"' + std::string(type) + '"';
    std::vector<double> fresh;
    with_child(child, [&](moot::ChildClassifier& given, const moot_child& /*handle*/) {
      fit_child(given, second);
      fresh = answers_of(given, 2);
    });
    CHECK(sum_of(fresh) > 0);
    with_child(child, [&](moot::ChildClassifier& given, const moot_child& /*handle*/) {
      fit_child(given, first);
      CHECK(sum_of(answers_of(given, 7)) > 0);
      fit_child(given, second);
      CHECK(answers_of(given, 2) == fresh);
    });
  }
}

TEST_CASE("a child that is reset and taught row by row equals one that was fitted on those rows") {
  const fixture::Sample rows(40, 2, 3);
  with_child(R"({"type": "knn", "window": 100})",
             [&](moot::ChildClassifier& child, const moot_child& /*handle*/) {
               fit_child(child, rows);
               const std::vector<double> fitted = answers_of(child, 2);
               fit_child(child, fixture::Sample(40, 2, 4));
               child.reset();
               CHECK(sum_of(answers_of(child, 2)) == 0);
               REQUIRE(child.learns());
               for (std::size_t r = 0; r < 40; ++r) {
                 child.learn(features_of(rows).row(r), rows.data.labels[r], 2, {r + 1, r + 1});
               }
               CHECK(answers_of(child, 2) == fitted);
             });
}

TEST_CASE("a sibling is made at any time, and leaves its elder alone") {
  with_child(R"("lda")", [&](moot::ChildClassifier& child, const moot_child& /*handle*/) {
    fit_child(child, fixture::Sample(60, 2, 3));
    const std::vector<double> before = answers_of(child, 2);
    moot::ChildClassifier sibling = child.sibling(0);
    fit_child(sibling, fixture::Sample(60, 2, 4));
    CHECK(answers_of(child, 2) == before);
    CHECK(answers_of(sibling, 2) != before);
    CHECK(answers_of(child.sibling(0), 2) == answers_of(sibling, 2));
    CHECK_THROWS(child.sibling(2));
  });
}

TEST_CASE("a child refuses a label beyond its classes, and never writes beyond a buffer") {
  with_child(R"("tree")", [&](moot::ChildClassifier& child, const moot_child& /*handle*/) {
    const fixture::Sample three(30, 3, 3);
    CHECK_THROWS(child.fit(features_of(three), three.data.labels, 2));
    fit_child(child, three);
    CHECK(sum_of(answers_of(child, 2)) > 0);
  });
}

TEST_CASE("a table that the host does not know reaches the parent") {
  with_child(R"("stranger")", [](moot::ChildClassifier& /*child*/, const moot_child& handle) {
    const auto* own =
        static_cast<const Stranger::Table*>(handle.table(handle.context, "example.secret"));
    REQUIRE(own != nullptr);
    CHECK(own->tell(handle.self) == 42);
    CHECK(handle.table(handle.context, "example.absent") == nullptr);
  });
}
