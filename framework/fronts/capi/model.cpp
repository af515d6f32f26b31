// Making, saving and describing models.
#include <algorithm>

#include "core/base/fail.hpp"
#include "fronts/capi/boundary.hpp"
#include "moot/host/binding.hpp"
#include "moot/host/distil.hpp"
#include "moot/host/evaluate.hpp"
#include "moot/host/export.hpp"
#include "moot/host/inspect.hpp"
#include "moot/host/output.hpp"
#include "moot/host/text.hpp"

namespace moot::capi {
namespace {

std::vector<std::string> list_of(const Model& model, std::int32_t list) {
  std::vector<std::string> items;
  switch (list) {
    case MOOT_LIST_CLASSES:
      return model.classes();
    case MOOT_LIST_INPUTS:
    case MOOT_LIST_TEXT_INPUTS:
      for (const Schema::Input& input : model.schema().inputs) {
        if (list == MOOT_LIST_INPUTS || input.type == ColumnType::text) items.push_back(input.name);
      }
      return items;
    case MOOT_LIST_SPELLED_INPUTS:
    case MOOT_LIST_DATE_INPUTS:
      for (const Schema::Input& input : model.schema().inputs) {
        if (list == MOOT_LIST_DATE_INPUTS
                ? input.is_date
                : input.needs_spellings && input.type == ColumnType::number)
          items.push_back(input.name);
      }
      return items;
    case MOOT_LIST_READ_INPUTS:
      for (const Schema::Input& input : model.schema().inputs) {
        if (input.is_date || input.form.notation != Notation::plain) items.push_back(input.name);
      }
      return items;
    case MOOT_LIST_HEADER:
      return model.schema().header;
    case MOOT_LIST_TARGET:
      return {model.schema().target};
    case MOOT_LIST_MEMBERS:
      for (std::size_t m = 0; m < model.members(); ++m) items.push_back(model.member_name(m));
      return items;
    case MOOT_LIST_SYSTEM:
      return {model.system().json()};
    default:
      fail<WrongCall>("a model has no list {}", list);
  }
}

/// Returns 0, which is no limit, for null.
double time_limit_of(const char* text) {
  if (text == nullptr) return 0;
  const double seconds = seconds_in(text).value_or(0);
  if (seconds == 0) {
    fail<WrongCall>("{} takes seconds above 0, or a time such as 90s, 10m or 1h, not '{}'",
                    option("time-limit"), text);
  }
  return seconds;
}

}  // namespace
}  // namespace moot::capi

using moot::capi::attempt;
using moot::capi::reading;

moot_failure* moot_model_fit(const moot_system* system, const moot_dataset* data, uint64_t seed,
                             moot_texts classes, moot_model** out) {
  return moot_model_fit_within(system, data, seed, classes, 0, out);
}

moot_failure* moot_model_fit_within(const moot_system* system, const moot_dataset* data,
                                    uint64_t seed, moot_texts classes, double seconds,
                                    moot_model** out) {
  return attempt([&] {
    const moot::FitOptions options{seed, moot::capi::strings_of(classes), seconds};
    *out = new moot_model{moot::Model::fit(system->system, data->data, options)};
  });
}

moot_failure* moot_model_count_parts(const moot_system* system, const moot_dataset* data,
                                     uint64_t seed, moot_texts classes, size_t* out) {
  return attempt([&] {
    *out = moot::Model::count_parts(system->system, data->data,
                                    {seed, moot::capi::strings_of(classes)});
  });
}

moot_failure* moot_model_fit_part(const moot_system* system, const moot_dataset* data,
                                  uint64_t seed, moot_texts classes, size_t part,
                                  moot_buffer* out) {
  return attempt([&] {
    *out = moot::capi::buffer_of(moot::Model::fit_part(
        system->system, data->data, {seed, moot::capi::strings_of(classes)}, part));
  });
}

moot_failure* moot_model_fit_with(const moot_system* system, const moot_dataset* data,
                                  const moot_fit_options* options, moot_model** out) {
  return attempt([&] {
    const auto given = moot::copy_sized<moot_fit_options>(options);
    moot::FitOptions asked{given.seed, moot::capi::strings_of(given.classes),
                           moot::capi::time_limit_of(given.time_limit), given.score != 0};
    for (const moot_bytes& part : std::span(given.parts, given.part_count))
      asked.parts.emplace_back(static_cast<const char*>(part.data), part.count);
    *out = new moot_model{moot::Model::fit(system->system, data->data, asked)};
  });
}

moot_failure* moot_model_json(const moot_model* model, moot_buffer* out) {
  return reading(model, [&](const moot::Model& held) {
    *out = moot::capi::buffer_of(moot::describe(held).json);
  });
}

moot_failure* moot_model_report_json(const moot_model* model, const moot_dataset* training,
                                     int32_t has_plain_columns, moot_buffer* out) {
  return reading(model, [&](const moot::Model& held) {
    *out = moot::capi::buffer_of(moot::model_report(
        held, {training != nullptr ? &training->data : nullptr, has_plain_columns != 0}));
  });
}

moot_failure* moot_model_load(const moot_registry* registry, const char* path, moot_model** out) {
  return attempt([&] { *out = new moot_model{moot::Model::load(path, registry->registry)}; });
}

moot_failure* moot_model_from_bytes(const moot_registry* registry, const void* bytes, size_t count,
                                    moot_model** out) {
  return attempt([&] {
    const std::string_view view(static_cast<const char*>(bytes), count);
    *out = new moot_model{moot::Model::from_bytes(view, registry->registry)};
  });
}

moot_failure* moot_model_save(const moot_model* model, const char* path) {
  return reading(model, [&](const moot::Model& held) { held.save(path); });
}

moot_failure* moot_model_bytes(const moot_model* model, moot_buffer* out) {
  return reading(model,
                 [&](const moot::Model& held) { *out = moot::capi::buffer_of(held.bytes()); });
}

moot_failure* moot_model_distil(const moot_model* teacher, const moot_rows* rows,
                                const moot_system* student, const moot_registry* registry,
                                size_t made_rows, uint64_t seed, moot_model** out) {
  return reading(teacher, [&](const moot::Model& held) {
    *out = new moot_model{moot::distil(held, moot::capi::rows_for(held, *rows), student->system,
                                       registry->registry, {made_rows, seed, "X"})};
  });
}

moot_failure* moot_model_export(const moot_model* model, const moot_registry* registry,
                                const char* path) {
  return reading(model, [&](const moot::Model& held) {
    moot::require_format(path, "onnx");
    moot::write_file(path, moot::export_onnx(held, "MODEL", registry->registry).bytes);
  });
}

void moot_model_free(moot_model* model) { delete model; }

moot_failure* moot_model_list(const moot_model* model, int32_t list, moot_buffer* out) {
  return reading(model, [&](const moot::Model& held) {
    *out = moot::capi::list_buffer(moot::capi::list_of(held, list));
  });
}

moot_failure* moot_model_find_class(const moot_model* model, const char* label, int32_t* out) {
  return reading(model, [&](const moot::Model& held) { *out = held.find_class(label); });
}

moot_failure* moot_model_figures(const moot_model* model, const moot_figures* out) {
  return reading(model,
                 [&](const moot::Model& held) { moot::capi::put_figures(held.figures(), *out); });
}

int32_t moot_model_label_type(const moot_model* model) {
  return static_cast<std::int32_t>(model->model.schema().label_type);
}

moot_failure* moot_model_read_cells(const moot_model* model, size_t input, moot_texts cells,
                                    double* numbers) {
  return reading(model, [&](const moot::Model& held) {
    if (input >= held.schema().inputs.size())
      moot::fail<moot::WrongCall>("the model has no input {}", input);
    std::ranges::copy(moot::read_cells(held.schema(), input, moot::capi::strings_of(cells)),
                      numbers);
  });
}
