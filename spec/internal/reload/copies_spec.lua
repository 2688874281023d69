local SCENES = require("spec.fixtures.mode_scenes")
local Shell = require("spec.fixtures.shell")
local Testing = require("characterController.testing")

local LIBRARY = "lua/characterController/"

-- Appended to a copy, it makes the mode drift to the right by 1 cm whenever it runs.
local DRIFT = [[
local owner, field = module, "update"
if not module.update then
  owner, field = module.transitions[1], "run"
end
local unedited = owner[field]
owner[field] = function(character, dt)
  require("characterController.movement.motion").shift(character, 0.01, 0, 0)
  unedited(character, dt)
end]]

local function edited(source, edit)
  return ("local module = (function() %s end)()\n%s\nreturn module"):format(source, edit)
end

--- Plays a scene, and returns the state's hash after each tick, the run and the reloader's reports.
local function play(scene, prepare, beforeTick)
  local run = scene.course:run({ tuning = scene.tuning, position = scene.position })
  local hashes, reports = {}, {}
  for _, name in ipairs({ "reloaded", "reloadFailed", "warning" }) do
    run.sim:on(name, function(event)
      reports[#reports + 1] = event.message or name
    end)
  end
  run.sim:beforeTick(beforeTick or function() end)
  run.sim:afterTick(function(sim)
    hashes[#hashes + 1] = sim:hash()
  end)
  if prepare then
    prepare(run.sim)
  end
  run:play(scene.cues)
  return hashes, run, reports
end

--- A tick that the character spends wholly in the mode, some way into it; or the one in which the mode acts.
local function tickInside(run, name, scene)
  local events, ticks = run:events("jumped")
  for index, event in ipairs(events) do
    if event.kind == scene.event then
      return ticks[index]
    end
  end
  for tick = 6, #run.frames do
    if run.frames[tick - 5].mode == name and run.frames[tick].mode == name then
      return tick
    end
  end
  error("the scene does not use " .. name)
end

--- Declares what holds for a copy of any file. `watch(sim, path)` starts watching it.
local function behavesAsCopy(file, scene, watch)
  local source, path, remove = Shell.run("cat " .. LIBRARY .. file).output, nil, nil
  before_each(function()
    local folder
    folder, remove = Shell.folder({ ["game/" .. file] = source })
    path = folder .. "/game/" .. file
  end)
  after_each(function()
    remove()
  end)

  local copy = { source = source }

  function copy.load()
    return dofile(path)
  end

  --- Plays the scene under a watch, and saves what `textAt(tick)` gives before that tick.
  function copy.playWatched(textAt)
    local watching, outcomes = nil, {}
    local hashes, run, reports = play(scene, function(sim)
      watching = watch(sim, path)
    end, function(sim)
      local text = textAt(sim.ticks + 1)
      if text then
        Shell.write(path, text)
        assert.same({ true }, { watching:poll() })
        outcomes[#outcomes + 1] = true
      end
    end)
    assert.same({}, reports)
    return hashes, run, #outcomes
  end

  it("moves a character exactly as the built-in does, while it is watched", function()
    assert.same(play(scene), (copy.playWatched(function() end)))
  end)

  it("does so although it is saved before every tick", function()
    local hashes, _, reloads = copy.playWatched(function(tick)
      return source .. "-- " .. tick
    end)
    assert.same({ (play(scene)), #hashes }, { hashes, reloads })
  end)

  return copy
end

for file in Shell.run("ls " .. LIBRARY .. "modes").output:gmatch("[^\n]+") do
  local name = file:gsub("%.lua$", "")
  local scene = assert(SCENES[name], name .. " needs a scene")

  describe("a game's copy of the mode " .. name, function()
    local copy = behavesAsCopy("modes/" .. file, scene, function(sim, path)
      return sim:watchMode(path)
    end)

    it("moves a character exactly as the built-in does, when it is added", function()
      local hashes = play(scene, function(sim)
        sim:addMode(copy.load())
      end)
      assert.same(play(scene), hashes)
    end)

    it("takes an edit in the tick after the save, with the character in the middle of it", function()
      local hashes, builtIn = play(scene)
      local saved = tickInside(builtIn, name, scene)
      local newHashes, run = copy.playWatched(function(tick)
        return tick == saved and edited(copy.source, DRIFT)
      end)
      local old, new = builtIn.frames[saved], run.frames[saved]
      assert.same({ hashes[saved - 1], old.mode }, { newHashes[saved - 1], new.mode })
      assert.not_equal(hashes[saved], newHashes[saved])
      if name ~= "mantling" then -- Its route takes the drift back.
        assert.near(0.01, new.position.x - old.position.x, 1e-4)
      end
    end)
  end)
end

describe("a game's copy of the jump logic", function()
  local scene = {
    course = Testing.course():floor(6):step(-1, 7):wall(),
    tuning = { airJumps = 1, jumpCutMultiplier = 0.5, fallMultiplier = 1.5, wallKick = {} },
    cues = {
      { at = 0, move = { 0, 1 } },
      { at = 0.1, press = "jump" },
      { at = 0.3, release = "jump" },
      { at = 1.6, press = "jump" },
      { at = 2, release = "jump" },
      { at = 2.1, tap = "jump" },
      { at = 3.3, tap = "jump" },
      { at = 3.45, tap = "jump" },
      { at = 4.5 },
    },
  }
  local copy = behavesAsCopy("movement/jump.lua", scene, function(sim, path)
    return sim:watchJump(path)
  end)

  local function jumpsOf(run, field)
    local list = {}
    for index, event in ipairs(run:events("jumped")) do
      list[index] = event[field]
    end
    return list
  end

  it("moves a character exactly as the built-in does in every kind of jump, when it is set", function()
    local hashes, run = play(scene, function(sim)
      sim:setJump(copy.load())
    end)
    assert.same({ "ground", "coyote", "air", "ground", "wall" }, jumpsOf(run, "kind"))
    assert.same(play(scene), hashes)
  end)

  it("takes an edit in the middle of a jump", function()
    local _, builtIn = play(scene)
    local _, run = copy.playWatched(function(tick)
      return tick == 10 and edited(copy.source, "function module.gravityScale() return 0 end")
    end)
    assert.same(builtIn.frames[9].position, run.frames[9].position)
    assert.near(20 / 60, builtIn.frames[10].velocity.y - builtIn.frames[11].velocity.y, 1e-4)
    assert.near(0, run.frames[10].velocity.y - run.frames[11].velocity.y, 1e-4)
  end)

  it("gives an edit to its own functions and to every mode", function()
    local _, run = copy.playWatched(function(tick)
      return tick == 1 and edited(copy.source, "function module.speed() return 6.5 end")
    end)
    assert.same({ "ground", "coyote", "air", "ground", "wall" }, jumpsOf(run, "kind"))
    assert.same({ 6.5, 6.5, 6.5, 6.5, 6.5 }, jumpsOf(run, "speed"))
  end)
end)
