# The folders of framework/, wing by wing from the bottom up, and the folders whose headers each may
# include. Every folder may also include the SDK and the public headers under include/.
set(moot_layers "")
macro(moot_layer folder)
  list(APPEND moot_layers ${folder})
  set(moot_uses_${folder} ${ARGN})
endmacro()

moot_layer(include)

moot_layer(core/base)
moot_layer(core/statistics core/base)
moot_layer(core/loading core/base)
moot_layer(core/config core/base core/statistics core/loading)
set(core core/base core/statistics core/loading core/config)

moot_layer(data core/base)
moot_layer(data/splitting core/base data)
moot_layer(data/arrow core/base data)
moot_layer(data/workbook core/base data)
moot_layer(data/parquet core/base core/loading data data/arrow data/parquet/module)
moot_layer(data/text core/base data data/splitting data/workbook data/parquet data/parquet/module)
moot_layer(data/text/layout core/base data data/text)
set(data data data/splitting data/text)

moot_layer(system/neighbours core/base)
moot_layer(system/runtime ${core} ${data} system/neighbours)
moot_layer(system/features ${core} ${data} system/runtime)
moot_layer(system/team ${core} ${data} system/runtime system/features)
moot_layer(system/combine ${core} ${data} system/neighbours system/runtime system/team)
moot_layer(system/decisions ${core} ${data})
moot_layer(system/model ${core} ${data} system/runtime system/team system/combine system/decisions)
moot_layer(system/predictions ${core} ${data} system/model)
moot_layer(system/distilling ${core} ${data} system/neighbours system/model)
moot_layer(system/export ${core} ${data} system/runtime system/features system/team system/combine system/model
  system/export/module)
set(system system/model system/predictions)

moot_layer(live/stream ${core} ${data} ${system})
moot_layer(live/journal ${core} ${data} ${system} live/stream)
moot_layer(live/files ${core} ${data} ${system} live/stream live/journal)
moot_layer(live/service ${core} ${data} ${system} live/stream live/journal)

moot_layer(study/synthetic ${core} ${data})
moot_layer(study/studies ${core} ${data} ${system} system/neighbours system/decisions live/stream
  study/synthetic)
moot_layer(study/reports ${core} data/text)
moot_layer(study/inspection ${core} ${data} ${system} system/team study/reports)
moot_layer(study/options)
moot_layer(study/plans ${core} ${data} study/options study/studies study/reports)

moot_layer(authoring/starters ${core})
moot_layer(authoring/conformance ${core} ${data} ${system} system/team)

# The fronts only translate. The C API borrows the helpers that word errors and read sized structs,
# and the sweep over systems that have no file.
moot_layer(fronts/capi core/base core/config)
moot_layer(fronts/server)
moot_layer(fronts/cli fronts/server study/options)

# Only the files of its own folder may include one of these.
set(moot_private_headers framework/system/model/model_state.hpp)
