--- For `./dev replay FILE --setup examples/playground/setup.lua`: a recording holds no code, so not that of the example
--- moves or the jetpack.
local folder = debug.getinfo(1, "S").source:match("^@(.*)[/\\]") or "."

---@param sim Simulation
return function(sim)
  dofile(folder .. "/moves.lua").addTo(sim)
  sim:addMode(dofile(folder .. "/live/jetpack.lua"))
end
