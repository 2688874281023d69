local Hosted = require("spec.fixtures.hosted")
local LevelFiles = require("spec.fixtures.level_files")
local Levels = require("characterController.levels")
local Native = require("characterController.native")
local Scenes = require("spec.fixtures.level_scenes")
local cc = require("characterController")
local reloadReports = require("spec.fixtures.reload_reports")

local MODE = 'return { name = "still", update = function() end, tuning = { calm = { type = "number", default = %d } } }'
local MAP = 'return { name = "game", actions = { use = { "key:%s" } } }'

local function failure(fn, ...)
  local finished, problem = pcall(fn, ...)
  assert.is_false(finished)
  return problem
end

describe("a host's reader", function()
  local world, sim, reports

  before_each(function()
    world = cc.World.new()
    sim = cc.Simulation.new({ world = world })
    reports = reloadReports(sim, "path")
  end)
  after_each(function()
    cc.Files.setReader(nil)
    world:close()
  end)

  it("gives tunings, modes and input maps, and their saves", function()
    local files =
      { ["feel.lua"] = "return { walkSpeed = 3 }", ["m.lua"] = MODE:format(1), ["map.lua"] = MAP:format("e") }
    Hosted.use(files)
    local hero, mapper = sim:spawn(), cc.Input.new()
    hero:watchTuning("feel.lua")
    sim:watchMode("m.lua")
    mapper:watchMap("map.lua")
    assert.same({ 3, 1 }, { hero.tuning.walkSpeed, hero.tuning.calm })
    files["feel.lua"], files["m.lua"], files["map.lua"] = "return { walkSpeed = 4 }", MODE:format(2), MAP:format("f")
    sim:advance(0)
    mapper:update(0)
    mapper:key("f", true)
    assert.same({ 4, 2, true }, { hero.tuning.walkSpeed, hero.tuning.calm, mapper:isDown("use") })
  end)

  it("gives the jump logic", function()
    local text = 'return require("characterController.movement.jump")'
    local host = Hosted.use({ ["jump.lua"] = text })
    local watch = sim:watchJump("jump.lua")
    host.files["jump.lua"] = text .. " -- Saved again."
    assert.is_true(watch:poll())
  end)

  it("gives a sheet its tuning, and `run` its script", function()
    Hosted.use({ ["bad.lua"] = "\nreturn { walkspeed = 1 }", ["two.lua"] = "\239\187\191return 1,\r\n2" })
    assert.matches("bad.lua:2: walkspeed", failure(cc.Sheet.measure, "bad.lua"), 1, true)
    assert.same({ 1, 2 }, { cc.Files.run("two.lua") })
    assert.matches("cannot read no.lua: Could not open file no.lua", failure(cc.Files.run, "no.lua"), 1, true)
  end)

  it("hides the system's files until it is taken away", function()
    local path = "examples/user_spec/feel.lua"
    Hosted.use({})
    assert.matches("Could not open file", failure(cc.Files.run, path), 1, true)
    cc.Files.setReader(nil)
    assert.is_table(cc.Files.run(path))
  end)

  it("needs neither io nor os", function()
    local hero, io, os = sim:spawn(), _G.io, _G.os
    Hosted.use({ ["feel.lua"] = "return { walkSpeed = 3 }" })
    _G.io, _G.os = nil, nil
    local watched = pcall(hero.watchTuning, hero, "feel.lua")
    _G.io, _G.os = io, os
    assert.same({ true, 3 }, { watched, hero.tuning.walkSpeed })
  end)

  it("stays when another is refused", function()
    Hosted.use({ a = "return 1" })
    for message, reader in pairs({
      ["reader: expected a function"] = "love",
      ["reader.read: expected"] = {},
      ["reader.getInfo: expected"] = { read = print, getInfo = 1 },
      ["reader.write: expected"] = { read = print, write = false },
    }) do
      assert.matches(message, failure(cc.Files.setReader, reader), 1, true)
    end
    assert.equal(1, cc.Files.run("a"))
  end)

  describe("and a recording", function()
    local recording

    before_each(function()
      sim:spawn().input:setMove(1, 0)
      local recorder = cc.Recording.record(sim)
      sim:advance(0.1)
      recording = recorder:stop()
    end)

    it("saves it with `write`, loads it, and replays it under a tuning of its own", function()
      local host = Hosted.use({ ["fall.lua"] = "return { gravity = 3 }" }, { write = true })
      assert.is_true(recording:save("a.rec"))
      assert.equal(recording:encode(), host.files["a.rec"])
      local loaded = assert(cc.Recording.load("a.rec"))
      assert.is_nil(loaded:replay().difference)
      assert.is_table(loaded:replay({ tuning = "fall.lua" }).difference)
    end)

    it("takes a `write` that returns nothing for one that worked", function()
      cc.Files.setReader({ read = print, write = function() end })
      assert.is_true(recording:save("a.rec"))
    end)

    -- stylua: ignore
    for cause, reader in pairs({
      ["the file reader has no write function"] = { read = print },
      ["the disk is full"] = { read = print, write = function() return nil, "the disk is full" end },
      ["the file reader refused it"] = { read = print, write = function() return false end },
      ["the file reader failed: a.rec"] = { read = print, write = function(path) error(path, 0) end },
    }) do
      it(("says %q when it cannot be saved"):format(cause), function()
        cc.Files.setReader(reader)
        assert.same({ nil, "a.rec: cannot be written: " .. cause }, { recording:save("a.rec") })
      end)
    end
  end)

  -- stylua: ignore
  local FAULTS = {
    ["the file reader failed: broken"] = function() error("broken", 0) end,
    ["the file reader failed: table"] = function() error(setmetatable({}, { __tostring = error })) end,
    ["the file reader cannot yield"] = function() coroutine.yield("return {}") end,
    ["expected it to return a string, or nil and a message, got 5"] = function() return 5 end,
    ["the file reader has no such file"] = function() end,
    ["the file reader cannot make a call that uses files"] = function() cc.Recording.load("a.rec") end,
    ["cannot make a call that uses files"] = function() cc.Files.setReader(nil) end,
    ["a call that uses files"] = function() sim:advance(1) end,
  }

  for cause, fault in pairs(FAULTS) do
    it(("says %q once for a watched script, which then goes on"):format(cause), function()
      local text, hero = "return { walkSpeed = 3 }", sim:spawn()
      cc.Files.setReader(function()
        return text or fault()
      end)
      hero:watchTuning("feel.lua")
      text = nil
      coroutine.wrap(function()
        sim:advance(0)
        sim:advance(0)
      end)()
      assert.same({ 1, 3, 0 }, { #reports, hero.tuning.walkSpeed, sim.ticks })
      assert.matches("^feel%.lua: .*" .. cause, reports[1])
      text = "return { walkSpeed = 4 }"
      sim:advance(0)
      assert.equal(4, hero.tuning.walkSpeed)
    end)
  end

  it("may close the watch that is asking", function()
    local watch
    cc.Files.setReader(function()
      return MODE:format(watch and (watch:close() or 2) or 1)
    end)
    local hero = sim:spawn()
    watch = sim:watchMode("m.lua")
    sim:advance(0)
    assert.same({ true, 1, {} }, { watch.closed, hero.tuning.calm, reports })
  end)

  if not LevelFiles.readerIsBuilt then
    return
  end

  local function top()
    return world:raycast({ x = 0.1, y = 50, z = 0.2 }, { x = 0, y = -1, z = 0 }, 100).point.y
  end

  local function floorAt(height)
    return Scenes.obj({ Scenes.floor(height) })
  end

  -- stylua: ignore
  local LEVEL_CALLS = {
    addLevel = function(path) world:addLevel(path) end,
    watchLevel = function(path) sim:watchLevel(path) end,
    ["a body's file"] = function(path) world:add({ shape = "mesh", file = path }) end,
    ["Shape.new"] = function(path) world:add({ shape = cc.Shape.new({ shape = "mesh", file = path }) }) end,
    ["Shape.start"] = function(path) world:add({ shape = cc.Shape.start({ shape = "mesh", file = path }) }) end,
    ["Levels.load"] = function(path)
      local vertices, indices = Levels.load(path)
      world:add({ shape = "mesh", vertices = vertices, indices = indices })
    end,
  }

  for name, call in pairs(LEVEL_CALLS) do
    it("gives a level and its buffer to " .. name, function()
      local text, buffer = Scenes.gltf({ Scenes.floor(2) }, "../bin/b%C3%BChne%201.bin")
      Hosted.use({ ["maps/yard.gltf"] = text, ["bin/bühne 1.bin"] = buffer })
      call("maps/yard.gltf")
      assert.near(2, top(), 1e-6)
    end)

    it("tells " .. name .. " of each of its faults, and nothing is added", function()
      local text = Scenes.gltf({ Scenes.floor(2) }, "yard.bin")
      for cause, fault in pairs(FAULTS) do
        for _, faulty in ipairs({ "yard.gltf", "yard.bin" }) do
          cc.Files.setReader(function(path)
            if path == "feel.lua" then
              return "return {}"
            end
            return path ~= faulty and text or fault()
          end)
          local hero = sim:spawn()
          hero:watchTuning("feel.lua")
          assert.matches(faulty .. ": .*" .. cause, failure(call, "yard.gltf"))
          sim:despawn(hero.id)
        end
      end
      assert.same({}, world:getIds())
    end)

    it("may close the world under " .. name, function()
      cc.Files.setReader(function()
        world:close()
        return floorAt(0)
      end)
      assert.matches("closed", failure(call, "yard.obj"))
    end)
  end

  for _, case in ipairs({
    { "yard.gltf", "yard.bin", "yard.bin" },
    { "yard.gltf", "./a//b/./../yard.bin", "a/yard.bin" },
    { "a/b/yard.gltf", "..\\..\\c\\yard.bin", "c/yard.bin" },
    { "a\\b\\yard.gltf", "../yard.bin", "a\\yard.bin" },
    { "a/yard.gltf", "../../../yard.bin", "../../yard.bin" },
    { "pak://yard.gltf", "../yard.bin", "pak://../yard.bin" },
    { "C:/yard.gltf", "../yard.bin", "C:/../yard.bin" },
    { "yard.gltf", "%2Fyard.bin", "yard.bin" },
  }) do
    it(("is asked for %s when %s names %s"):format(case[3], case[1], case[2]), function()
      local text, buffer = Scenes.gltf({ Scenes.floor(2) }, case[2])
      local host = Hosted.use({ [case[1]] = text, [case[3]] = buffer })
      world:addLevel(case[1])
      assert.same({ case[1], case[3] }, host.reads)
    end)
  end

  it("gives the buffer of a level that comes as data, and reloads", function()
    local text, buffer = Scenes.gltf({ Scenes.floor(2) }, "yard.bin")
    local host = Hosted.use({ ["yard.bin"] = buffer, ["yard.gltf"] = Scenes.gltf({ Scenes.floor(3) }, "yard.bin") })
    local level = world:addLevel("yard.gltf", { data = text })
    assert.same({ "yard.bin" }, host.reads)
    level.reload()
    assert.near(3, top(), 1e-6)
  end)

  it("says why a level cannot be watched when its getInfo fails", function()
    local info = {}
    cc.Files.setReader({
      read = function()
        return floorAt(0)
      end,
      getInfo = function()
        return info or error("broken", 0)
      end,
    })
    local watch = sim:watchLevel("yard.obj")
    info = nil
    assert.same({ nil, "yard.obj: cannot be watched: the file reader failed: broken" }, { watch:poll() })
    assert.is_false(watch:poll())
    info = {}
    assert.is_true(watch:poll())
    info = 5
    assert.matches("getInfo: expected it to return a table or nil", failure(sim.watchLevel, sim, "b.obj"), 1, true)
  end)

  describe("with a watched level", function()
    local PADDING = ("# A remark.\n"):rep(8000)
    local clock, now

    before_each(function()
      now = 0
      clock = stub(Native, "getSteadySeconds", function()
        return now
      end)
    end)
    after_each(function()
      clock:revert()
    end)

    local function play(frames)
      for _ = 1, frames do
        now = now + 1 / 60
        sim:advance(1 / 60)
      end
    end

    for name, extras in pairs({ ["no getInfo"] = {}, ["a getInfo without times"] = { getInfo = true } }) do
      it("sees each save of a small one at once with " .. name, function()
        local host = Hosted.use({ ["yard.obj"] = floorAt(0) }, extras)
        local watch = sim:watchLevel("yard.obj")
        for height = 1, 3 do
          now, host.files["yard.obj"] = now + 10 * (height - 1), floorAt(height)
          assert.same({ true, false }, { watch:poll(), watch:poll() })
          assert.near(height, top(), 1e-6)
        end
      end)

      it("reads a large one seldom, and sees a save within a second, with " .. name, function()
        local host = Hosted.use({ ["yard.obj"] = PADDING .. floorAt(0) }, extras)
        sim:watchLevel("yard.obj")
        host.reads = {}
        play(280)
        assert.equal(6, #host.reads)
        host.files["yard.obj"] = PADDING .. floorAt(1)
        play(50)
        assert.same({ "yard.obj" }, reports)
        assert.near(1, top(), 1e-6)
      end)
    end

    it("counts that second by the clock in a paused game, and by the ticks in a hurried one", function()
      local host = Hosted.use({ ["yard.obj"] = PADDING .. floorAt(0) })
      local watch = sim:watchLevel("yard.obj")
      now, host.files["yard.obj"] = 0.9, PADDING .. floorAt(1)
      assert.is_true(watch:poll())
      host.files["yard.obj"] = PADDING .. floorAt(2)
      for _ = 1, 50 do
        sim:advance(1 / 60)
      end
      assert.near(2, top(), 1e-6)
    end)

    it("sees a second save within one second of the times, and then stops reading", function()
      local host = Hosted.use({ ["yard.obj"] = PADDING .. floorAt(0) }, { getInfo = true })
      sim:watchLevel("yard.obj")
      host.files["yard.obj"], host.times["yard.obj"] = PADDING .. floorAt(1), 1000
      play(1)
      assert.near(1, top(), 1e-6)
      host.files["yard.obj"] = PADDING .. floorAt(2)
      play(50)
      assert.near(2, top(), 1e-6)
      play(120)
      host.reads = {}
      play(120)
      assert.same({}, host.reads)
    end)

    it("sees a save of the buffer alone", function()
      local text, buffer = Scenes.gltf({ Scenes.floor(0) }, "yard.bin")
      local host = Hosted.use({ ["yard.gltf"] = text, ["yard.bin"] = buffer })
      local watch = sim:watchLevel("yard.gltf")
      host.files["yard.bin"] = buffer:gsub("....", { [LevelFiles.pack("f", { 0.5 })] = LevelFiles.pack("f", { 1 }) })
      assert.is_true(watch:poll())
      assert.near(0.5, top(), 1e-6)
    end)

    it("does not ask for a save again of a half-written file, which it could not see", function()
      local host = Hosted.use({ ["yard.obj"] = floorAt(0) })
      local watch = sim:watchLevel("yard.obj")
      host.files["yard.obj"] = floorAt(1):sub(1, -2)
      assert.matches("if it is whole, end it with a face and a line break$", select(2, watch:poll()))
      host.files["yard.obj"] = floorAt(1)
      assert.is_true(watch:poll())
    end)
  end)
end)
