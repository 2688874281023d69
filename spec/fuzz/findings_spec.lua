local Save = require("characterController.internal.snapshot.save")
local Native = require("characterController.native")
local Random = require("spec.fuzz.random")
local Scene = require("spec.fuzz.scene")
local Scratch = require("spec.fixtures.scratch")
local Shell = require("spec.fixtures.shell")
local Values = require("spec.fuzz.values")

describe("robustness:", function()
  local scene
  before_each(function()
    scene = Scene.new(Random.new(1))
  end)

  it("a list of ignored ids whose length would overflow a size is refused", function()
    local list = setmetatable({}, {
      __len = function()
        return 2 ^ 61
      end,
    })
    assert.error_matches(function()
      Native.braceCharacter(scene.world, "hero", 80, list)
    end, "ignore: expected a length of at most 100000")
  end)

  it("a crowd fills a list of a few keys that claims to be long", function()
    local list = scene.crowd:getGrounded(Values.sparseList(30, true))
    assert.same({ false, false, false }, { list[1], list[2], list[3], list[4] })
  end)

  it("a refused spawn uses up no id", function()
    assert.error_matches(function()
      scene.sim:spawn({ yaw = "north" })
    end, "yaw: expected a finite number")
    assert.equal("character2", scene.sim:spawn().id)
  end)

  it("refused defaults leave a mode without a table", function()
    assert.error_matches(function()
      scene.hero:modeData("rope", 3)
    end, "defaults: expected a table, got 3")
    assert.is_nil(scene.hero.state.modeData.rope)
  end)

  it("a mode that is like the dash, and has no countdown, is not ended by one", function()
    scene.sim:addMode({ name = "roll", like = "dashing", update = function() end })
    scene.hero:setMode("roll")
    scene.sim:tick()
    assert.equal("roll", scene.hero.mode)
  end)

  it("a recording that cannot be played leaves the bodies as they were", function()
    scene.sim:despawn("hero")
    scene.world:add({ id = "hero", shape = "sphere", radius = 1 })
    scene.world:remove("crate")
    local before = Scene.fingerprint(scene)
    assert.error_matches(function()
      scene.recording:play(scene.sim)
    end, "a body of the world has this id")
    assert.is_false(scene.world:has("crate"))
    assert.equal(before, Scene.fingerprint(scene))
  end)

  it("a snapshot whose radius overflows an integer when doubled is refused whole", function()
    local data, before = Save.open(scene.snapshot), Scene.fingerprint(scene)
    data.characters.hero.state.radius = rawget(math, "maxinteger") or 2 ^ 63
    assert.error_matches(function()
      scene.sim:restore(Save.seal(data))
    end, "no capsule has a radius of 9.2")
    assert.equal(before, Scene.fingerprint(scene))
  end)

  -- A refused free loses the block, which only the sanitized build can tell.
  it("an overdrawn budget of memory still lets Lua free", function()
    local script = Scratch.new([[
      local Native = require("characterController.native")
      local garbage = { ("x"):rep(999), {} }
      garbage = nil
      Native.newLimit(10, -1e9)(collectgarbage)]])
    local run = Shell.lua(script.path)
    script:remove()
    assert.same({ 0, "" }, { run.status, run.errors })
  end)

  it("a guest state reaches no file, process or native code", function()
    local code = "return { io, os, package, require, dofile, loadfile, debug.getregistry, jit, sum = 1 + 1 }"
    assert.same({ true, { sum = 2 } }, { Native.isolate(code) })
  end)

  it("a host without io and os plays, and is told why a file is out of reach", function()
    local script = Scratch.new([[
      io, os = nil, nil
      local cc = require("characterController")
      local sim = cc.Simulation.new({ world = cc.World.new() })
      local hero, recorder = sim:spawn(), cc.Recording.record(sim)
      sim:advance(0.1)
      print(pcall(hero.watchTuning, hero, "feel.lua"))
      print(recorder:stop():save("walk.rec"))]])
    local run = Shell.lua(script.path)
    script:remove()
    assert.matches("feel.lua: cannot be read: this Lua has no io library", run.output .. run.errors, 1, true)
    assert.matches("walk.rec: cannot be written: this Lua lacks the io or the os library", run.output, 1, true)
  end)

  it("a host whose io.open keeps scripts to its own folder is told to give a reader", function()
    local script = Scratch.new([[
      local cc = require("characterController")
      for _, refuse in ipairs({ function() return nil, "outside the game" end, error }) do
        io.open = refuse
        print(cc.Recording.load("walk.rec"))
      end]])
    local run = Shell.lua(script.path)
    script:remove()
    local _, told = run.output:gsub("walk.rec: cannot be read: this Lua's io.open is restricted: give the library", "")
    assert.equal(2, told, run.output .. run.errors)
  end)

  it("a vector that resolves whenever it is read runs out of Lua's stack before the thread's #lua54", function()
    local script = Scratch.new([[
      local cc = require("characterController")
      local state, vector = { world = cc.World.new() }, {}
      setmetatable(vector, { __index = function() cc.Velocity.resolve(vector, vector, vector, {}, state, 0) end })
      print(pcall(function() return vector.x end))]])
    local run = Shell.run("ulimit -s 2048 && lua5.4 " .. script.path)
    script:remove()
    assert.matches("^false.*stack overflow", run.output)
  end)

  it("spawns, reloads and despawns leave Lua's memory flat", function()
    local run = Shell.lua("spec/fuzz/churn.lua", "2000")
    assert.same({ 0, "" }, { run.status, run.errors })
    local early, late = run.output:match("\n600 rounds: Lua (%d+) KB.*\n2000 rounds: Lua (%d+) KB")
    assert.is_true(late - early < 16, run.output)
  end)
end)
