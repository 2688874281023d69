local Character = require("spec.fixtures.character")
local Data = require("characterController.internal.base.data")
local Simulation = require("characterController.simulation")
local Testing = require("characterController.testing")

local onPlain, refuses, vector = Character.onPlain, Character.refuses, Character.vector

Character.atEachRate(describe, "a fixed step", function(rate)
  local course = Testing.course():floor(1):stairs(4):ramp(3, -20):gap(1):floor(4):wall()

  --- Input changes every half second, on which every frame rate and tick rate here has a boundary.
  local function play(fps)
    local run = course:run({ tickRate = rate, tuning = { groundModel = "friction", jumpCutMultiplier = 0.9 } })
    for half = 1, 8 do
      run:move(half % 3 / 9, 1):look(half, 0):tap(half % 2 == 0 and "jump" or "crouch")
      for _ = 1, fps / 2 do
        run.sim:advance(1 / fps)
        run.hero:eyePosition()
      end
    end
    local path = {}
    for tick, frame in ipairs(run.frames) do
      path[tick] = ("%a %a %a %s"):format(frame.position.x, frame.position.y, frame.position.z, frame.mode)
    end
    return path, run
  end

  it("gives the same path, bit for bit, at 24, 60 and 240 frames a second", function()
    local path, run = play(60)
    assert.equal(4 * rate, #path)
    assert.emits(run, "stepped")
    assert.emits(run, "jumped")
    assert.same(path, (play(24)))
    assert.same(path, (play(240)))
  end)

  it("keeps a tap between ticks, as one jump", function()
    local run = onPlain({ airJumps = 1 }, rate):tap("jump")
    assert.equal(0, (run.sim:advance(0.001)))
    for _ = 1, 10 do
      run.sim:advance(0.2)
    end
    assert.emits(run, "jumped", 1)
  end)
end)

describe("a simulation", function()
  local run, sim
  before_each(function()
    run = onPlain()
    sim = run.sim
  end)

  it("caps a long frame, reports it and owes nothing after it", function()
    local reported = {}
    sim:on("longFrame", function(event)
      reported[#reported + 1] = event.dropped
    end)
    assert.same({ 15, 4.75 }, { sim:advance(5) })
    assert.same({ 0, 0 }, { sim:advance(0) })
    assert.same({ 1, 0 }, { sim:advance(1 / 60) })
    assert.same({ 4.75 }, reported)
  end)

  it("loses no tick to rounding over a minute", function()
    sim:despawn("hero")
    for _ = 1, 144 * 60 do
      sim:advance(1 / 144)
    end
    assert.equal(3600, sim.ticks)
  end)

  it("steps the world before the characters, unless the host does", function()
    local world = run.world
    world:add({ id = "ball", shape = "sphere", radius = 1, position = vector(0, 9, 0), motion = "kinematic" })
    world:setVelocity("ball", vector(60, 0, 0))
    local seen
    sim:before("readInput", function()
      seen = world:getTransform("ball").x
    end)
    sim:tick()
    assert.near(1, seen, 1e-6)
    Simulation.new({ world = world, stepWorld = false }):tick()
    assert.equal(seen, world:getTransform("ball").x)
  end)

  it("keeps its characters by id, and frees the id of one that is despawned", function()
    local other = sim:spawn({ id = "ally", position = vector(5, 5, 0) })
    assert.same({ "ally", "hero" }, { sim:getCharacters()[1].id, sim:getCharacters()[2].id })
    assert.equal(other, sim:get("ally"))
    sim:despawn("ally")
    sim:tick()
    assert.is_nil(sim:get("ally"))
    assert.equal(5, other.position.y)
    assert.not_equal(other, sim:spawn({ id = "ally" }))
    assert.not_equal(sim:spawn().id, sim:spawn().id)
    refuses(function()
      other:teleport(vector(0, 0, 0))
    end, '"ally" has been despawned')
  end)

  it("keeps a character's state as plain data, from which it replays", function()
    local function leap()
      return Data.copy(run:press("jump"):wait(0.3):release("jump"):wait(1).hero.state)
    end
    local saved = Data.copy(run:move(1, 1):wait(0.2):tap("jump"):wait(0.6).hero.state)
    local first = leap()
    Data.assign(run.hero.state, saved)
    assert.same(first, leap())
  end)

  it("restores a crouch with the state", function()
    run = Testing.course():floor(1):ceiling(2, 1.2):floor(9):run():press("crouch"):tick()
    local crouched = Data.copy(run.hero.state)
    run:release("crouch"):tick()
    local standing = Data.copy(run.hero.state)
    Data.assign(run.hero.state, crouched)
    run:tick()
    Data.assign(run.hero.state, standing)
    assert.endsAt(run:move(0, 1):wait(1), { z = -0.7 })
  end)

  for message, call in pairs({
    ["frameSeconds: expected a finite number, got nan"] = { "advance", 0 / 0 },
    ["frameSeconds: expected 0 or more, got -1"] = { "advance", -1 },
    ['"hero" is already in use'] = { "spawn", { id = "hero" } },
    ['"plain" is already in use'] = { "spawn", { id = "plain" } },
    ["position.y: expected a finite number, got nil"] = { "spawn", { position = { x = 0, z = 0 } } },
    ['did you mean "position"?'] = { "spawn", { postion = {} } },
    ["walkSpeed"] = { "spawn", { tuning = { walkspeed = 1 } } },
    ["jumpSpeed"] = { "spawn", { tuning = { jumpHeight = 1, jumpSpeed = 1 } } },
    ['did you mean "hero"?'] = { "despawn", "heor" },
    ['did you mean "landed"?'] = { "on", "landde", print },
    ["listener: expected a function, got nil"] = { "on", "landed" },
    ['did you mean "movement"?'] = { "before", "movment", print },
  }) do
    it(("refuses a bad %s: %s"):format(call[1], message), function()
      refuses(function()
        sim[call[1]](sim, call[2], call[3])
      end, message)
      assert.same({ 1, 0 }, { #sim:getCharacters(), sim.ticks })
    end)
  end

  for message, options in pairs({
    ["options.tickRate: expected a number from 1"] = { tickRate = 0 },
    ['did you mean "tickRate"?'] = { tickrate = 60 },
    ["options.stepWorld: expected a boolean"] = { stepWorld = 0 },
    ["options.world: expected an open world"] = { world = {} },
  }) do
    it("refuses an option: " .. message, function()
      options.world = options.world or run.world
      refuses(function()
        Simulation.new(options)
      end, message)
    end)
  end

  it("refuses to tick a closed world", function()
    run.world:close()
    refuses(function()
      sim:tick()
    end, "closed")
  end)
end)
