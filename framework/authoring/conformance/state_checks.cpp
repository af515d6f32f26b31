// Saved state is whole, and is not trusted.
#include <sys/mman.h>
#include <unistd.h>

#include "authoring/conformance/answers.hpp"
#include "authoring/conformance/checks.hpp"
#include "authoring/conformance/isolate.hpp"
#include "authoring/conformance/proxy.hpp"
#include "core/base/fail.hpp"
#include "moot/sdk/random.hpp"

namespace moot::conformance {
namespace {

/// A copy that ends at an unreadable page, so that reading past it is a sure crash.
class FencedBytes {
 public:
  explicit FencedBytes(std::string_view bytes) {
    const std::size_t page = sysconf(_SC_PAGESIZE);
    length_ = (bytes.size() / page + 2) * page;
    pages_ = mmap(nullptr, length_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages_ == MAP_FAILED) throw std::bad_alloc();
    char* fence = static_cast<char*>(pages_) + length_ - page;
    mprotect(fence, page, PROT_NONE);
    copy = {fence - bytes.size(), bytes.copy(fence - bytes.size(), bytes.size())};
  }
  FencedBytes(const FencedBytes&) = delete;
  FencedBytes& operator=(const FencedBytes&) = delete;
  ~FencedBytes() { munmap(pages_, length_); }

  moot_bytes copy;

 private:
  void* pages_;
  std::size_t length_;
};

using Damage = std::function<void(std::string&)>;

// A table's functions have no context of their own.
const moot_state* true_state = nullptr;
Damage next_damage;

moot_status load_damaged(void* self, std::uint32_t version, moot_bytes saved, moot_error* error) {
  std::string bytes(static_cast<const char*>(saved.data), saved.count);
  next_damage(bytes);
  return true_state->load(self, version, FencedBytes(bytes).copy, error);
}

/// Sizes tend to come first and last, so those bytes get most of the attention.
std::vector<Damage> damages(std::size_t size) {
  std::vector<Damage> all{[](std::string& bytes) { bytes += "more"; }};
  Random random(size);
  for (std::size_t i = 0; i < std::min<std::size_t>(size, 96); ++i) {
    const std::size_t at = i < 32 || size <= 96 ? i : i < 48 ? size + i - 48 : random.below(size);
    const auto change = static_cast<char>(i % 2 == 0 ? 1 : 1 + random.below(255));
    all.emplace_back([=](std::string& bytes) { bytes.at(at) ^= change; });
    if (i % 4 != 0) continue;
    all.emplace_back([=](std::string& bytes) { bytes.resize(at); });
    // As numbers, these bytes are 0, and -1 or NaN.
    for (const char fill : {'\0', '\xff'}) {
      const std::size_t count = std::min<std::size_t>(8, size - at / 4 * 4);
      all.emplace_back([=](std::string& bytes) { bytes.replace(at / 4 * 4, count, count, fill); });
    }
  }
  return all;
}

}  // namespace

void check_save_load(const Harness& harness) {
  const Dataset& query = harness.sample.query;
  Model model = harness.fit(harness.sample.training);
  const Answers fitted = answers_of(model, query);
  Model copy = reloaded(model, harness.registry);
  require_same(fitted, answers_of(model, query), "after saving");
  require_same(fitted, answers_of(copy, query), "after loading");

  // From here the file is a checkpoint, with tickets open.
  require_same(play(model, query, 30), play(copy, query, 30), "a probability in a stream",
               "after loading");
  copy = reloaded(copy, harness.registry);
  require_same(play(model, query, 30), play(copy, query, 30), "a probability in a stream",
               "after a checkpoint");
  require_same(answers_of(model, query), answers_of(copy, query), "after a checkpoint");
}

void check_damaged_state(const Harness& harness) {
  const std::string file = harness.seasoned().bytes();
  const Dataset& query = harness.sample.query;
  const Dataset few = subset(query, first_rows(std::min<std::size_t>(query.rows(), 16)));
  true_state = &harness.subject.state;
  moot_state tampering = harness.subject.state;
  tampering.load = load_damaged;
  const Proxy proxy(harness.subject, MOOT_STATE_TABLE, &tampering);
  Registry registry = harness.registry;
  registry.add(&proxy);

  std::size_t size = 0;
  next_damage = [&](std::string& bytes) { size = bytes.size(); };
  Model::from_bytes(file, registry);
  if (size == 0) return;

  // A damaged count must not take the machine's memory with it.
  limit_memory_growth(std::size_t{2} << 30);
  const auto loads = [&](const Damage& damage) {
    // The default preparation may have an instance of the same component, with another state.
    next_damage = [&](std::string& bytes) {
      if (bytes.size() == size) damage(bytes);
    };
    bool loaded = false;
    try {
      Model model = Model::from_bytes(file, registry);
      loaded = true;
      answers_of(model, few);
      play(model, few, 4);
    } catch (const Error&) {
      // A changed number may go unnoticed, or end in an error later; only a crash is wrong.
    }
    return loaded;
  };
  if (loads([](std::string& bytes) { bytes.clear(); })) {
    fail("loaded an empty state, though it saved {} bytes", size);
  }
  for (const Damage& damage : damages(size)) loads(damage);
}

}  // namespace moot::conformance
