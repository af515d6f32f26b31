// The model file; docs/models.md describes it.
#include <zlib.h>

#include <filesystem>
#include <fstream>

#include "core/base/fail.hpp"
#include "core/base/file_kind.hpp"
#include "core/base/files.hpp"
#include "core/loading/registry.hpp"
#include "system/model/compression.hpp"
#include "system/model/earlier_formats.hpp"
#include "system/model/model_outline.hpp"

namespace moot {
namespace {

struct FileHeader {
  char magic[8];
  std::uint32_t version;
  std::uint32_t checksum;
  std::uint64_t body_bytes;
};

std::uint32_t checksum_of(std::string_view body) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
}

/// A component that the model cannot do without.
struct Need {
  std::uint32_t kind = 0;
  std::string name;
  /// The file name only: it is for the message, and is never opened.
  std::string plugin;
  std::uint32_t state_version = 0;
  std::string plugin_version;

  void state(Archive& archive) {
    archive(kind, name, plugin, state_version);
    if (archive.version() > 1) archive(plugin_version);
  }
  bool operator==(const Need&) const = default;
};

/// What comes before the learnt state, and is enough to create the components.
struct Preamble {
  std::vector<Need> needs;
  std::string json;
  std::vector<std::string> file_places;
  std::vector<std::string> file_bytes;
  std::string default_transforms;

  void state(Archive& archive) {
    archive(needs, json, file_places, file_bytes);
    archive.require(file_places.size() == file_bytes.size());
    if (archive.version() > 2) return archive(default_transforms);
    default_transforms = default_transforms_of_format_2();
  }
};

void check_need(const Need& need, const Registry& registry, const std::string& source) {
  const auto found = registry.state().find(need.kind, need.name);
  const std::string origin =
      need.plugin.empty() ? "registered by the program that saved it"
                          : "from the plugin " + need.plugin +
                                (need.plugin_version.empty() ? "" : " " + need.plugin_version);
  if (!found) {
    fail("{}: needs the {} '{}', {}, which is not loaded; add its directory with {}", source,
         kind_name(need.kind), need.name, origin, option("plugin-path"));
  }
  if (found->state.version < need.state_version) {
    fail("{}: needs a newer {} than {}: its state has version {}, and that plugin reads up to {}",
         source, found->title(), found->plugin, need.state_version, found->state.version);
  }
}

Preamble preamble_of(const SystemSpec& spec) {
  Preamble preamble{.json = spec.json, .default_transforms = spec.default_transforms};
  each_component(spec, [&](const ComponentSpec& used) {
    const Component& component = *used.component;
    const Need need{component.abi.kind, component.name,
                    std::filesystem::path(component.plugin).filename(), component.state.version,
                    component.plugin_version};
    if (std::ranges::count(preamble.needs, need) == 0) preamble.needs.push_back(need);
  });
  for (const auto& [place, content] : spec.files) {
    preamble.file_places.push_back(place);
    preamble.file_bytes.push_back(content);
  }
  return preamble;
}

System system_of(Preamble preamble, const Registry& registry, const std::string& source) {
  for (const Need& need : preamble.needs) check_need(need, registry, source);
  std::map<std::string, std::string> files;
  for (std::size_t i = 0; i < preamble.file_places.size(); ++i) {
    files[preamble.file_places[i]] = std::move(preamble.file_bytes[i]);
  }
  return restore_system({preamble.json, preamble.default_transforms, std::move(files)}, registry,
                        source);
}

/// The format and the body.
std::pair<std::uint32_t, std::string_view> checked_body(std::string_view bytes,
                                                        const std::string& source) {
  if (bytes.starts_with("moot warm-up"))
    fail(
        "{}: holds no model yet, only the first rows of a stream's warm-up; go on with that stream",
        source);
  if (bytes.empty() || !model_magic.starts_with(bytes.substr(0, model_magic.size()))) {
    const std::string_view kind = kind_of_file(bytes.substr(0, 1 << 16));
    fail("{}: not a Moot model file{}{}", source, kind.empty() ? "" : "; it is ", kind);
  }
  FileHeader header{};
  if (bytes.size() < sizeof header) fail("{}: the model file is truncated", source);
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version == 0 || header.version > model_format) {
    fail(
        "{}: has format version {}, and this release reads up to {}; it is damaged or needs a "
        "newer Moot",
        source, header.version, model_format);
  }
  const std::string_view body = bytes.substr(sizeof header);
  if (body.size() < header.body_bytes) fail("{}: the model file is truncated or damaged", source);
  if (body.size() > header.body_bytes || checksum_of(body) != header.checksum) {
    fail("{}: the model file is damaged: its checksum does not match", source);
  }
  return {std::uint32_t{header.version}, body};
}

/// `unpacked_body` gets the bytes that the reader borrows, if the model is compressed.
SectionReader sections_in(std::string_view body, std::uint32_t format, std::string& unpacked_body) {
  SectionReader sections(body, format);
  const auto content = sections.take("ZSTD");
  if (!content) return sections;
  sections.finish();
  return {unpacked_body = unpacked(*content), format};
}

}  // namespace

ModelOutline outline_of(std::string_view bytes, const Registry& registry,
                        const std::string& source) {
  const auto [format, body] = checked_body(bytes, source);
  ModelOutline outline{format};
  Preamble preamble;
  try {
    if (format == 1) {
      Archive(moot_bytes{body.data(), body.size()}, format)(preamble);
    } else {
      std::string inner;
      SectionReader sections = sections_in(body, format, inner);
      sections.read("DESC", [&](Archive& archive) { archive(preamble); });
      if (format > 2) std::tie(outline.classes, outline.schema) = load_classes_and_schema(sections);
    }
  } catch (const std::runtime_error& problem) {
    fail("{}: {}", source, problem.what());
  }
  outline.json = preamble.json;
  for (const Need& need : preamble.needs) {
    const auto found = registry.state().find(need.kind, need.name);
    outline.components.push_back(
        {kind_name(need.kind), need.name,
         need.plugin + (need.plugin_version.empty() ? "" : " " + need.plugin_version),
         found && found->state.version >= need.state_version});
  }
  return outline;
}

Model read_model(std::string_view bytes, const Registry& registry, const std::string& source) {
  const auto [format, body] = checked_body(bytes, source);
  try {
    Preamble preamble;
    if (format == 1) {
      Archive archive(moot_bytes{body.data(), body.size()}, format);
      archive(preamble);
      return load_format_1(system_of(std::move(preamble), registry, source), archive);
    }
    std::string inner;
    SectionReader sections = sections_in(body, format, inner);
    sections.read("DESC", [&](Archive& archive) { archive(preamble); });
    const System system = system_of(std::move(preamble), registry, source);
    return format == 2 ? load_format_2(system, sections) : load_sections(system, sections);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error& problem) {
    // Even what a component refuses to load is a fault of the file.
    if (std::string_view(problem.what()).starts_with(source + ':')) throw BadInput(problem.what());
    fail("{}: {}", source, problem.what());
  }
}

std::string Model::bytes() const {
  std::string file(sizeof(FileHeader), '\0');
  SectionWriter sections(file, model_format);
  Preamble preamble = preamble_of(system().spec());
  sections.add("DESC", [&](Archive& archive) { archive(preamble); });
  save_sections(*state_, sections);
  pack(std::string_view(file).substr(sizeof(FileHeader)), [&](std::string_view content) {
    file.resize(sizeof(FileHeader));
    sections.add_bytes("ZSTD", content);
  });

  const std::string_view body = std::string_view(file).substr(sizeof(FileHeader));
  FileHeader header{{}, model_format, checksum_of(body), body.size()};
  model_magic.copy(header.magic, sizeof header.magic);
  std::memcpy(file.data(), &header, sizeof header);
  return file;
}

void Model::save(const std::string& path) const {
  require_format(path, "moot");
  write_file(path, bytes());
}

// Model::load() is in live/journal/journal.cpp, since it replays a checkpoint's journal.

Model Model::from_bytes(std::string_view bytes, const Registry& registry) {
  return read_model(bytes, registry, "model");
}

bool is_model_file(const std::string& path) {
  std::error_code failure;
  if (!std::filesystem::is_regular_file(path, failure)) return false;
  std::string start(5, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), 5);
  return model_magic.starts_with(start);
}

}  // namespace moot
