#include "fronts/cli/labelled_rows.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "fronts/cli/showing.hpp"
#include "study/options/read_flags.hpp"

namespace moot::cli {

LabelledRows::LabelledRows(const Arguments& arguments) {
  const std::string& path = arguments.operands.back();
  const std::span<const std::string> names(arguments.operands.data(),
                                           arguments.operands.size() - 1);
  std::error_code failure;
  if (names.size() > 1 && (path == "-" || std::filesystem::is_other(path, failure)))
    throw WrongCall("each model reads the data for itself, so for several it must be a file");
  const Registry registry = registry_of(arguments);
  for (const std::string& name : names) loaded_.push_back(Model::load(name, registry));
  for (const Model& model : loaded_) {
    const std::string& name = names[models.size()];
    const Dataset& data = data_.emplace_back(
        read_test_set(path, read_options(arguments), model.schema(), model.classes()));
    if (data.target != truth().target && !arguments.has("target")) {
      throw BadInput(
          printable(fmt::format("{}: predicts '{}', but {} predicts '{}'; name one with --target",
                                name, data.target, names[0], truth().target)));
    }
    models.push_back({name, &model, rows_.emplace_back(data, model.schema()).rows()});
  }
}

}  // namespace moot::cli
