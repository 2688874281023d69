-- One round of the API's fuzzer: calls with spoiled arguments, while callbacks and finalizers meddle with the scene.
local Native = require("characterController.native")
local Scene = require("spec.fuzz.scene")
local Values = require("spec.fuzz.values")
local Watchdog = require("spec.fuzz.watchdog")
local goodCalls = require("spec.fuzz.calls")

local unpack = table.unpack or unpack -- luacheck: ignore

local CALLS = 60

-- A script's error may end these part of the way through.
local RUNS_TICKS = { ["sim.tick"] = true, ["sim.advance"] = true, ["sim.resimulate"] = true }

-- The caller asks for this much work, so a huge number is no fault.
local MOST = { ["sim.resimulate"] = 100, ["crowd.resize"] = 1000, ["hero.predict"] = 2, ["world.step"] = 2 }

local EXTENSIONS = { "addMode", "setJump", "beforeTick", "afterTick" }

local function fromLuaItself(name)
  return name == "native.isolate" or name == "native.newLimit"
end

--- The good calls by name, and those names in order.
local function listCalls(scene)
  local rows, names = {}, {}
  for _, group in ipairs(goodCalls(scene)) do
    for key, arguments in pairs(group[4]) do
      names[#names + 1] = group[1] .. "." .. key
      rows[names[#names]] = { object = group[2], isMethod = group[3], key = key, arguments = arguments }
    end
  end
  table.sort(names)
  return rows, names
end

local function chooseCall(scene)
  local random, rows, names = scene.random, listCalls(scene)
  local name = random:chance(0.15) and "sim.advance" or random:pick(names)
  local row = rows[name]
  local arguments, count = row.arguments, #row.arguments
  for _ = 1, random:pick({ 0, 1, 1, 1, 2 }) do
    local index = random:integer(1, math.max(count, 1))
    arguments[index] = Values.spoil(scene, arguments[index])
  end
  if MOST[name] and type(arguments[1]) == "number" and arguments[1] < math.huge then
    arguments[1] = math.min(arguments[1], MOST[name])
  end
  count = random:chance(0.03) and random:integer(0, count) or count
  local run = assert(row.object[row.key], name)
  return name,
    function()
      if row.isMethod then
        return run(row.object, unpack(arguments, 1, count))
      end
      return run(unpack(arguments, 1, count))
    end
end

local function meddler(scene)
  local random, depth = scene.random, 0
  -- stylua: ignore
  local deeds = {
    function() error("raised in a callback") end,
    function() error(setmetatable({}, { __tostring = error })) end,
    function() scene.world:remove(random:pick(Scene.BODIES).id) end,
    function() scene.sim:despawn(random:pick({ "hero", "rider" })) end,
    function() random:pick({ scene.world, scene.crowd }):close() end,
    function() scene.crowd:resize(random:integer(0, 40)) end,
    function() collectgarbage() end,
    function() select(2, chooseCall(scene))() end,
  }
  return function()
    scene.meddled = true
    if depth < 3 and random:chance(0.3) then
      depth = depth + 1
      local finished, problem = pcall(random:pick(deeds))
      depth = depth - 1
      return finished or error(problem, 0)
    end
  end
end

--- Leaves garbage whose finalizer meddles at some allocation of the next call.
local function plantFinalizer(scene)
  setmetatable({}, {
    __gc = function()
      return scene.calling and pcall(scene.meddle)
    end,
  })
  collectgarbage("step", 0)
end

local function fuzzCall(scene, log)
  local name, call = chooseCall(scene)
  log.begin(name)
  local before = Scene.fingerprint(scene)
  if scene.random:chance(0.1) then
    plantFinalizer(scene)
  end
  scene.meddled, scene.calling = false, true
  local finished, result, fault = Watchdog.call(call)
  scene.calling = false
  Native.setFileReader(nil) -- It would outlast the scene.
  log.count(finished)
  if fault and not (fromLuaItself(name) or scene.meddled and fault:find("^an error")) then
    log.fault(name, fault)
  elseif not (finished or scene.meddled or RUNS_TICKS[name]) and Scene.fingerprint(scene) ~= before then
    log.fault(name, "it was refused, and changed the scene: " .. tostring(result))
  end
end

--- Gives some rounds a game's own code from the start. Left to chance, few ticks would run any.
local function extend(scene)
  local rows = listCalls(scene)
  for _, name in ipairs(EXTENSIONS) do
    if scene.random:chance(0.3) then
      scene.sim[name](scene.sim, rows["sim." .. name].arguments[1])
    end
  end
end

return function(random, log)
  local scene = Scene.new(random)
  scene.meddle = meddler(scene)
  extend(scene)
  for _ = 1, CALLS do
    fuzzCall(scene, log)
  end
end
