local Recordings = require("spec.fixtures.recordings")
local Scratch = require("spec.fixtures.scratch")
local Shapes = require("characterController.testing.shapes")
local Shell = require("spec.fixtures.shell")
local cc = require("characterController")

local at, run, replayExactly = Recordings.at, Recordings.run, Recordings.replayExactly

local function fails(message, call, ...)
  assert.matches(message, select(2, pcall(call, ...)), 1, true)
end

describe("a recording", function()
  local sim, hero
  before_each(function()
    sim, hero = Recordings.flat()
  end)

  it("replays a tap between two ticks by itself", function()
    local recording, live = Recordings.walk()
    assert.same({ 90, 60, 1.5 }, { recording.ticks, recording.tickRate, recording.seconds })
    assert.same({ "hero" }, recording.characters)
    local path = replayExactly(recording, live).paths.hero
    assert.same({ "grounded", "airborne" }, { path.frames[30].mode, path.frames[31].mode })
    assert.same(path.old, path.new)
    assert.equal(90, #path.new)
  end)

  it("replays a press that a mode uses up as the tuning switches it off", function()
    hero:setTuning({ fly = {}, airJumps = 1 })
    hero:teleport(at(0, 5, 0))
    hero:setMode("flying")
    local recorder = cc.Recording.record(sim)
    hero.input:press("jump")
    sim:tick()
    hero:setTuning({ fly = false })
    sim:advance(0.2)
    assert.is_nil(recorder:stop():replay().difference)
  end)

  for _, stage in ipairs({ "readInput", "preMovement", "grounding", "movement", "postMovement", "presentation" }) do
    for _, side in ipairs({ "before", "after" }) do
      it(("has what a hook does %s %s, with or without that hook"):format(side, stage), function()
        local function setup(into)
          into[side](into, stage, function(character)
            character.input:setMove(math.sin(into.ticks), 1)
            character.input:look(3, 1)
            if into.ticks % 20 == 5 then
              character.input:press("jump")
              character.input:release("jump")
              character:addVelocity(at(2, 0, 0))
            elseif into.ticks == 26 then
              character.input:consume("jump")
            end
          end)
        end
        setup(sim)
        local recorder = cc.Recording.record(sim)
        run(sim, 80)
        local recording = recorder:stop()
        assert.is_true(hero.position.x ~= 0)
        assert.is_nil(recording:replay().difference)
        assert.is_nil(recording:replay({ setup = setup }).difference)
      end)
    end
  end

  it("has what an input mapper writes", function()
    local mapper = cc.Input.new()
    mapper:attach(hero)
    local recorder = cc.Recording.record(sim)
    mapper:key("w", true)
    run(sim, 20)
    mapper:key("space", true)
    run(sim, 10)
    assert.is_true(hero.position.y > 0.3 and hero.position.z < -1)
    replayExactly(recorder:stop(), sim)
  end)

  it("has commands, spawns, despawns and restores, in their order", function()
    local recorder = cc.Recording.record(sim)
    hero.input:setMove(1, 1)
    run(sim, 5)
    local snapshot = sim:snapshot()
    hero:teleport(at(3, 2, 1), 40)
    hero:addVelocity(at(1, 4, 0))
    run(sim, 5)
    sim:restore(snapshot)
    hero:setTuning({ dash = {} })
    hero.input:setLook(120)
    hero:setMode("dashing")
    hero.input:setLook(0)
    sim:spawn({ id = "friend", position = at(5, 0, 0), tuning = { walkSpeed = 2 }, group = 2 }).input:setMove(0, 1)
    sim:spawn({ id = "brief", position = at(9, 0, 0) })
    run(sim, 10)
    sim:despawn("brief")
    run(sim, 10)
    local paths = replayExactly(recorder:stop(), sim).paths
    assert.same({ 30, 20, 10 }, { #paths.hero.new, #paths.friend.new, #paths.brief.new })
  end)

  it("has a listener's calls, and does not double them where the listener is too", function()
    local function setup(into)
      into:on("landed", function(event)
        event.character:addVelocity(at(0, 5, 0))
      end)
    end
    setup(sim)
    hero:teleport(at(0, 1, 0))
    local recorder = cc.Recording.record(sim)
    run(sim, 40)
    assert.is_true(hero.position.y > 0.2)
    local recording = recorder:stop()
    replayExactly(recording, sim)
    replayExactly(recording, sim, { setup = setup })
  end)

  it("starts in a mode that only the tuning file switches on, and follows the file", function()
    local file = Scratch.new("return { fly = {} }")
    finally(function()
      file:remove()
    end)
    local watch = hero:watchTuning(file.path)
    hero:teleport(at(0, 3, 0))
    hero:setMode("flying")
    local recorder = cc.Recording.record(sim)
    run(sim, 10)
    file:save("return { walkSpeed = 7 }")
    assert.is_true(watch:poll())
    run(sim, 10)
    local frames = replayExactly(recorder:stop(), sim).paths.hero.frames
    assert.same({ "flying", "airborne" }, { frames[10].mode, frames[11].mode })
  end)

  for _, stepWorld in ipairs({ true, false }) do
    it("has what scripts do to the world, with stepWorld = " .. tostring(stepWorld), function()
      sim, hero = Recordings.flat({ stepWorld = stepWorld, tickRate = 50 })
      local world = sim.world
      world:add({ id = "lift", shape = "box", size = at(4, 1, 4), position = at(0, 1, 0), motion = "kinematic" })
      hero:teleport(at(1, 1.5, 0))
      local recorder = cc.Recording.record(sim)
      run(sim, 120, function(tick)
        if tick < 30 then
          world:moveTo("lift", at(tick / 30, 1 + tick / 50, 0), Shapes.yaw(tick))
        elseif tick == 30 then
          world:setVelocity("lift", at(0, 1, 1), at(0, 20, 0))
        elseif tick == 50 then
          world:remove("lift")
          world:setGravity(at(0, -12, 0))
          world:add({ id = "hill", shape = "sphere", radius = 9, position = at(1, -8, 0) })
        elseif tick == 100 then
          world:setTransform("hill", at(0, -8.5, 0))
        end
        world:step(stepWorld and 0 or sim.dt)
      end)
      local recording = recorder:stop()
      assert.equal("hill", hero.support)
      replayExactly(recording, sim)
      replayExactly(recording, sim, { sim = recording:replay().sim })
    end)
  end

  it("has nothing of a prediction", function()
    hero:before("movement", function()
      hero:predict(0.2, function(copy)
        copy:addVelocity(at(1, 1, 0))
      end)
    end)
    local recorder = cc.Recording.record(sim)
    run(sim, 5)
    assert.equal(0, hero.position.x)
    replayExactly(recorder:stop(), sim)
  end)

  it("records only the chosen characters", function()
    local other = sim:spawn({ id = "other", position = at(9, 0, 0) })
    local recorder = cc.Recording.record(sim, { characters = { hero } })
    other.input:setMove(1, 0)
    run(sim, 5)
    local recording = recorder:stop()
    assert.same({ "hero" }, recording.characters)
    assert.equal(9, recording:replay().sim:get("other").position.x)
  end)

  it("without its world needs the caller's simulation", function()
    local recording, live = Recordings.walk({ world = false })
    fails("the recording does not carry its world", recording.replay, recording)
    replayExactly(recording, live, { sim = sim })
  end)

  it("names the first tick that differs, and how", function()
    local recording = Recordings.walk()
    local difference = recording:replay({ tuning = { jumpHeight = 1.2 } }).difference
    assert.same({ 31, "hero" }, { difference.tick, difference.id })
    assert.near((48 ^ 0.5 - 44 ^ 0.5) / 60, difference.replayed.position.y - difference.recorded.position.y, 1e-5)
    assert.matches('tick 31 (0.517 s): "hero" was airborne at (0.000000, 0.1077', difference.message, 1, true)
    assert.is_nil(recording:replay({ tuning = { jumpHeight = 1.2 }, tolerance = 0.3 }).difference)
  end)

  it("leaves nothing on the simulation when it stops", function()
    local first, second = cc.Recording.record(sim), cc.Recording.record(sim)
    run(sim, 2)
    first:stop()
    run(sim, 2)
    assert.same({ 2, 4 }, { first:stop().ticks, second:stop().ticks })
    assert.is_false(sim.context.observer)
    assert.is_nil(rawget(sim, "tick") or next(hero))
  end)

  it("keeps errors at the script's line, and records no refused call", function()
    local recorder = cc.Recording.record(sim)
    local _, problem = pcall(function()
      hero:teleport({})
    end)
    assert.matches("recording_spec.lua:%d+: position.x: expected a finite number", problem)
    run(sim, 2)
    replayExactly(recorder:stop(), sim)
  end)

  it("is saved through a symbolic link, which stays, as the file's permissions do #posix", function()
    local folder, remove = Shell.folder({ ["kept.rec"] = "old" })
    finally(remove)
    Shell.run(("cd %s && chmod 600 kept.rec && ln -s kept.rec link.rec"):format(folder))
    assert(Recordings.walk():save(folder .. "/link.rec"))
    assert.equal(90, cc.Recording.load(folder .. "/kept.rec").ticks)
    assert.equal(
      "kept.rec\n600\n",
      Shell.run(("cd %s && readlink link.rec && stat -c %%a kept.rec"):format(folder)).output
    )
  end)

  it("refuses bad arguments", function()
    local record, recording = cc.Recording.record, Recordings.walk()
    fails("sim: expected a simulation, got table", record, hero)
    fails('did you mean "characters"', record, sim, { character = {} })
    fails('did you mean "hero"', record, sim, { characters = { "heor" } })
    fails("expected a list of one or more characters", record, sim, { characters = hero })
    fails(
      "options.tuning: walkSped: did you mean walkSpeed?",
      recording.replay,
      recording,
      { tuning = { walkSped = 1 } }
    )
    fails(
      "tickRate: expected the recording's 60, got 30",
      recording.play,
      recording,
      (Recordings.flat({ tickRate = 30 }))
    )
    sim:removeMode("sliding")
    fails('needs the mode "sliding"', recording.play, recording, sim)
    sim:before("movement", function()
      record(sim)
    end)
    fails("inside a tick", sim.tick, sim)
  end)
end)

describe("a recording with the game's own jump logic, beforeTick and afterTick", function()
  local Jump = require("characterController.movement.jump")

  local function setJump(sim)
    local function speed(character)
      return 1.5 * Jump.speed(character)
    end
    sim:setJump(setmetatable({ speed = speed }, { __index = Jump }))
  end

  local function addScripts(sim)
    sim:beforeTick(function()
      local input = sim:get("hero").input
      input:setMove(math.sin(sim.ticks / 9), 1)
      input:look(2, 0)
      input[sim.ticks % 60 == 10 and "press" or "release"](input, "jump")
      if sim.ticks == 20 then
        sim:spawn({ position = at(9, 2, 0) }):addVelocity(at(1, 0, 0))
      end
    end)
    sim:afterTick(function()
      if sim.ticks % 30 == 0 and sim.ticks < 100 then
        sim:get("hero"):addVelocity(at(2, 0, 0))
        sim:get("hero"):setTuning({ walkSpeed = sim.ticks / 20 })
        sim.world:add(Shapes.block("step" .. sim.ticks, { -40, 0, -40 }, { 40, sim.ticks / 900, 40 }))
      end
    end)
  end

  local sim, recording, history
  before_each(function()
    sim = Recordings.flat()
    setJump(sim)
    addScripts(sim)
    local recorder = cc.Recording.record(sim)
    history = cc.Recording.history(sim)
    run(sim, 100)
    recording = recorder:stop()
  end)

  it("has what the two functions did, and needs only the jump logic", function()
    local frames = replayExactly(recording, sim, { setup = setJump }).paths.hero.frames
    assert.near(1.5 * 44 ^ 0.5, frames[11].events[1].speed, 1e-6)
    assert.equal(11, recording:replay().difference.tick)
  end)

  it("does nothing twice where the two functions run again", function()
    local function setup(into)
      setJump(into)
      addScripts(into)
    end
    replayExactly(recording, sim, { setup = setup })
  end)

  it("plays in the running game", function()
    local ended = at(sim:get("hero").position.x, sim:get("hero").position.y, sim:get("hero").position.z)
    local player = recording:play(sim)
    run(sim, 100)
    assert.same({ true }, { player.finished, player.difference })
    assert.same(ended, sim:get("hero").state.position)
  end)

  it("reruns from a history under the jump logic that the game has now", function()
    sim:get("hero"):setTuning({ walkSpeed = cc.Tuning.unset })
    assert.equal(31, history:rerun().difference.tick) -- The first change of speed, which a rerun skips.
    sim:setJump(nil)
    assert.equal(11, history:rerun().difference.tick)
  end)
end)

describe("a player", function()
  it("overrules the game's input, and then hands the character back", function()
    local recording, sim, hero = Recordings.walk()
    local ended = at(hero.position.x, hero.position.y, hero.position.z)
    hero:setTuningLayer("file", { walkSpeed = 9 })
    local player = recording:play(sim)
    assert.equal(0, hero.position.z)
    run(sim, 90, function()
      assert.is_false(player.finished)
      hero.input:setMove(1, 0)
      hero.input:press("crouch")
      hero:addVelocity(at(0, 9, 0))
    end)
    assert.same({ true, 90 }, { player.finished, player.tick })
    assert.is_nil(player.difference)
    assert.same(ended, hero.state.position)
    assert.same({ 0, 0, 9 }, { hero.state.input.right, hero.state.input.forward, hero.tuning.walkSpeed })
    assert.is_false(sim.context.observer)
  end)

  it("can keep the live tuning, and be recorded in turn", function()
    local recording, sim, hero = Recordings.walk()
    hero:setTuning({ walkSpeed = 2 })
    local recorder = cc.Recording.record(sim)
    local player = recording:play(sim, { keepTuning = true })
    run(sim, 30)
    assert.near(-1, hero.position.z, 1e-4)
    assert.equal(1, player.difference.tick)
    replayExactly(recorder:stop(), sim)
  end)
end)

describe("a history", function()
  local sim, hero, history
  before_each(function()
    sim, hero = Recordings.flat()
    sim.world:add({ id = "crate", shape = "box", size = at(1, 1, 1), position = at(9, 3, 0), motion = "dynamic" })
    history = cc.Recording.history(sim, { seconds = 1 })
    hero.input:setMove(0, 1)
    run(sim, 200, function(tick)
      if tick == 20 then
        sim.world:add(Shapes.block("deck", { -2, 0, -30 }, { 2, 0.1, -3 }))
      elseif tick == 40 then
        sim.world:setTransform("deck", at(0, 0.1, -18), Shapes.yaw(1))
      end
      hero.input[tick == 170 and "press" or "release"](hero.input, "jump")
    end)
  end)

  it("reruns seconds that have rolled away, and leaves their recording as it was", function()
    local earlier, ended = history:getRecording(), hero.position.z
    local bytes = earlier:encode()
    run(sim, 200)
    assert.equal(ended, history:rerun(earlier).paths.hero.new[80].z)
    assert.equal(bytes, earlier:encode())
    fails("recording: expected a recording", history.rerun, history, {})
  end)

  it("holds the last seconds, which rerun exactly", function()
    local result = history:rerun()
    assert.same({ 80, 80 }, { history.ticks, result.ticks })
    assert.is_nil(result.difference)
    assert.same(hero.state.position, result.paths.hero.new[80])
    assert.is_nil(history:getRecording():replay().difference)
  end)

  for what, deed in pairs({
    ["a press"] = function()
      hero.input:press("jump")
    end,
    ["a turn"] = function()
      hero.input:setLook(90)
    end,
    ["a push"] = function()
      hero:addVelocity(at(3, 0, 0))
    end,
    ["a new body"] = function()
      sim.world:add(Shapes.block("wall", { -2, 0, -16 }, { 2, 3, -15 }))
    end,
  }) do
    it("has " .. what .. " that comes just as it takes a new snapshot, and has it once", function()
      run(sim, 10) -- It takes one every 30 ticks.
      deed()
      for _ = 1, 4 do
        run(sim, 25)
        assert.is_nil(history:rerun().difference)
      end
    end)
  end

  it("reruns under the current tuning, unheard, and leaves the simulation as it was", function()
    local heard = spy.new(function() end)
    sim:on("jumped", function()
      heard()
    end)
    hero:setTuning({ jumpHeight = 2 })
    local before = sim:snapshot()
    local result = history:rerun()
    assert.equal(before, sim:snapshot())
    assert.spy(heard).was_not_called()
    assert.equal(50, result.difference.tick)
    local peaks = { old = 0, new = 0 }
    for which in pairs(peaks) do
      for _, position in ipairs(result.paths.hero[which]) do
        peaks[which] = math.max(peaks[which], position.y - 0.15)
      end
    end
    assert.near(1.1, peaks.old, 0.01)
    assert.near(2, peaks.new, 0.01)
  end)
end)
