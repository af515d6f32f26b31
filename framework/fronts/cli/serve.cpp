#include "fronts/server/serve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "fronts/cli/commands.hpp"
#include "fronts/cli/showing.hpp"

namespace moot::cli {
namespace {

/// Never from a flag, which other users of the machine could read. Empty if there is none.
std::string token_of(const Arguments& arguments) {
  constexpr std::size_t longest = 4096;
  const char* variable = std::getenv("MOOT_TOKEN");
  if (variable == nullptr && !arguments.has("token-file")) return "";
  const std::string source = arguments.text("token-file", "MOOT_TOKEN");
  std::string token = variable != nullptr ? variable : "";
  if (arguments.has("token-file")) {
    std::ifstream file(source, std::ios::binary);
    if (!file) throw BadInput(fmt::format("{}: cannot open: {}", source, std::strerror(errno)));
    token.resize(longest + 1);
    token.resize(file.read(token.data(), std::ssize(token)).gcount());
  }
  token.erase(token.find_last_not_of(" \t\r\n") + 1);
  const auto is_allowed = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (token.empty() || token.size() > longest || !std::ranges::all_of(token, is_allowed)) {
    throw BadInput(
        fmt::format("{}: a token must be one word of 1 to {} ASCII characters", source, longest));
  }
  return token;
}

int run_serve(const Arguments& arguments) {
  server::ServeOptions options{
      .model = arguments.operands[0],
      .name = arguments.text("name", std::filesystem::path(arguments.operands[0]).stem()),
      .host = arguments.text("host", "127.0.0.1"),
      .port = static_cast<int>(arguments.integer("port", 8080, 0, UINT16_MAX)),
      .token = token_of(arguments),
      .service = {.checkpoint = arguments.text("checkpoint"),
                  .classes = arguments.list("classes")}};
  if (arguments.has("name") &&
      (options.name.empty() || options.name.find('/') != std::string::npos))
    throw WrongCall("--name must be one part of a path: not empty, and without a /");
  if (arguments.has("checkpoint-every")) arguments.require("checkpoint");
  ServiceOptions& service = options.service;
  service.checkpoint_every = arguments.integer("checkpoint-every", service.checkpoint_every, 1);
  if (arguments.has("max-pending")) service.max_pending = arguments.integer("max-pending", 0, 1);
  server::Limits& limits = options.limits;
  limits.body_bytes = arguments.integer("max-body", limits.body_bytes, 1);
  limits.rows = arguments.integer("max-rows", limits.rows, 1);
  // A process may usually have 1,024 descriptors open.
  limits.connections = arguments.integer("max-connections", limits.connections, 1, 900);
  limits.timeout = std::chrono::duration<double>(
      arguments.number("timeout", limits.timeout.count(), 0.01, 3600));
  server::serve(options, registry_of(arguments));
  return 0;
}

}  // namespace

Command serve_command() {
  return {"serve",
          "MODEL",
          "Answer over HTTP, and learn from labels as they come",
          "moot serve model.moot --port 8080 --checkpoint live.moot",
          1,
          1,
          {{"host", "ADDRESS", "where to listen (127.0.0.1); beyond loopback it needs a token"},
           {"port", "N", "the port (8080); 0 takes a free one"},
           {"name", "NAME", "the model's name under /v2/models/ (that of its file)"},
           {"token-file", "FILE", "holds the bearer token that clients must send (MOOT_TOKEN)"},
           {"checkpoint", "FILE", "learn, and keep the state here; go on from it if it exists"},
           {"checkpoint-every", "N", "rows and labels between checkpoints (10000)"},
           {"max-pending", "N", "rows that may wait for a label before the oldest expire (100000)"},
           {"classes", "LABEL", "classes to expect besides the model's", Flag::Takes::list},
           {"max-body", "BYTES", "the largest body of a request (4194304)"},
           {"max-rows", "N", "the most rows or labels in a request (10000)"},
           {"max-connections", "N", "the most open connections (256)"},
           {"timeout", "SECONDS", "for a request to arrive, and for an idle connection (10)"}},
          run_serve};
}

}  // namespace moot::cli
