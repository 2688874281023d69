local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Native = require("characterController.native")
local Roamer = require("spec.fixtures.roamer")
local SCENES = require("spec.fixtures.mode_scenes")
local WORDS = require("characterController.internal.snapshot.words")
local cc = require("characterController")

local vector, refuses, wait = Character.vector, Character.refuses, Character.wait
local mathType = rawget(math, "type")

local function onFloor(options)
  local hero = Character.among({ Bodies.floor(200, { id = "floor" }) }, options)
  wait(hero, 0.1)
  return hero
end

local function walker(options)
  local hero = onFloor(options)
  hero.input:setMove(0.3, 1)
  wait(hero, 0.5)
  return hero
end

local function onFerry()
  local hero = Character.among({ Bodies.floor(200, { id = "ferry", motion = "kinematic" }) })
  hero.sim.world:setVelocity("ferry", vector(1, 0, 0.3), vector(0, 20, 0))
  wait(hero, 0.5)
  return hero
end

--- The character's state with a change, and a right checksum.
local function forged(hero, change)
  local saved = Native.unpackState(hero:saveState(), nil, hero.sim.dt, WORDS)
  change(saved.state)
  return (Native.packState(saved, nil, hero.sim.dt, WORDS))
end

local function assertRefused(hero, bytes, base, ...)
  local before = hero.sim:hash()
  refuses(function()
    hero:loadState(bytes, base)
  end, ...)
  assert(hero.sim:hash() == before, "the refused load changed something")
end

describe("a loaded character", function()
  for name, scene in pairs(SCENES) do
    it("goes on as the original does, all through " .. name, function()
      local options = { tuning = scene.tuning, position = scene.position }
      local original, copy, saved = scene.course:run(options), scene.course:run(options), {}
      original.sim:afterTick(function()
        saved[#saved + 1] = original.hero:saveState()
      end)
      original:play(scene.cues)
      local ticks = 0
      copy.sim:afterTick(function()
        ticks = ticks + 1
        assert(copy.hero:saveState() == saved[ticks], "tick " .. ticks)
        copy.hero:loadState(saved[1])
        copy.hero:loadState(saved[ticks])
      end)
      copy:play(scene.cues)
      assert.equal(original.sim:hash(), copy.sim:hash())
    end)
  end

  it("goes on as the original does when it is new at every tick, with another id, and from a difference", function()
    for seed = 5, 6 do
      local original, copy, saved = Roamer.new(seed), Roamer.new(seed), {}
      for tick = 1, 400 do
        saved[tick] = original:saveState()
        assert(copy:saveState() == saved[tick], ("seed %d, tick %d"):format(seed, tick))
        copy.sim:despawn(copy.id)
        copy = Roamer.spawn(copy.sim, seed, "copy" .. tick)
        copy:loadState(original:saveState(saved[tick - 3]), saved[tick - 3])
        assert(copy:saveState() == saved[tick], ("seed %d, load %d"):format(seed, tick))
        Roamer.tick(original, seed)
        Roamer.tick(copy, seed)
      end
    end
  end)

  it("keeps its live views, its hooks and its tuning, and is hit where it now is", function()
    local from, hero, hooked = walker(), onFloor({ tuning = { walkSpeed = 1 } }), 0
    local position, velocity, data = hero.position, hero.velocity, hero:modeData("game", { fuel = 1 })
    hero:after("movement", function()
      hooked = hooked + 1
    end)
    from:modeData("game").fuel = 7
    hero:loadState(from:saveState())
    assert.same({ from.position.z, from.velocity.z, 7 }, { position.z, velocity.z, data.fuel })
    assert.equal(hero.id, hero.sim.world:raycast(vector(position.x, 5, position.z), vector(0, -1, 0), 9).id)
    hero.sim:tick()
    assert.same({ 1, 1 }, { hooked, hero.tuning.walkSpeed })
  end)

  it("has its mode resumed", function()
    local hero, resumed = onFloor(), 0
    local function resume()
      resumed = resumed + 1
    end
    hero.sim:addMode({ name = "idle", update = function() end, resume = resume })
    hero:setMode("idle")
    hero:loadState(hero:saveState())
    assert.equal(1, resumed)
  end)

  it("takes the keys that its mapper holds now at the next tick", function()
    local hero, mapper = onFloor(), cc.Input.new()
    local idle = hero:saveState()
    mapper:attach(hero)
    mapper:key("w", true)
    hero:loadState(idle)
    assert(hero:saveState() == idle)
    hero.sim:tick()
    assert.same({ 0, 1 }, { hero.input:getMove() })
  end)

  it("keeps a support that the world lacks until a tick drops it", function()
    local bytes, hero = onFerry():saveState(), Character.among({})
    hero.sim:tick()
    hero:loadState(bytes)
    assert(hero:saveState() == bytes)
    wait(hero, 0.1)
    assert.same({ "airborne" }, { hero.mode, hero.support })
  end)

  it("keeps the body that it was pushing until the next tick, though the world lacks it", function()
    local from, hero = walker(), onFloor()
    local at = vector(from.position.x + 0.3, 0.5, from.position.z - 1.2)
    from.sim.world:add(Bodies.box("crate", vector(2, 1, 1), at, { motion = "dynamic", mass = 20 }))
    wait(from, 0.3)
    local bytes = from:saveState()
    assert.equal("crate", Native.unpackState(bytes, nil, from.sim.dt, WORDS).pushed)
    hero:loadState(bytes)
    assert(hero:saveState() == bytes)
    hero.sim:tick()
    assert.is_nil(Native.unpackState(hero:saveState(), nil, from.sim.dt, WORDS).pushed)
  end)

  it("may be a proxy, which keeps the state as it is", function()
    local original, proxy = Roamer.new(1), onFloor().sim:spawn({ proxy = true })
    for tick = 1, 200 do
      Roamer.tick(original, 1)
      proxy:loadState(original:saveState())
      assert(proxy:saveState() == original:saveState(), "tick " .. tick)
      proxy.sim:tick()
    end
  end)

  it("is not taken along by a teleport of its support that the original had yet to see", function()
    local original, copy = onFerry(), onFerry()
    copy.sim.world:setTransform("ferry", vector(20, -0.5, 0))
    copy.sim:tick()
    copy.sim.world:setTransform("ferry", vector(20, -0.5, 0))
    copy.sim:tick()
    original.sim.world:setTransform("ferry", vector(20, -0.5, 0))
    copy:loadState(original:saveState())
    copy.sim:tick()
    Expect.near("x", copy.position.x, original.position.x, 0.1)
  end)

  it("plays a layered move whose turn is too small to be an angle", function()
    local from, hero = onFloor(), onFloor()
    from:addMove({ velocity = vector(1, 0, 0), duration = 1, space = "body", turn = 1e-320 })
    hero:loadState(from:saveState())
    wait(hero, 0.5)
    Expect.near("x", hero.position.x, 0.5, 1e-3)
  end)

  it("is recorded, and replays", function()
    local from, hero = walker(), onFloor()
    local base, recorder = from:saveState(), cc.Recording.record(hero.sim)
    wait(from, 0.1)
    hero.sim:tick()
    hero:loadState(from:saveState(base), base)
    wait(hero, 0.2)
    local replay = cc.Recording.decode(recorder:stop():encode()):replay()
    assert.is_nil(replay.difference)
    assert(replay.sim:get(hero.id):saveState() == hero:saveState())
  end)
end)

describe("a saved state", function()
  it("does not show listeners, the tick of the spawn or unrelated bodies", function()
    local plain, other = Roamer.new(2), Roamer.new(2, "other")
    other:on("touched", function() end)
    for tick = 1, 300 do
      if tick % 7 == 1 then
        other.sim.world:add({ id = "far", shape = "sphere", radius = 1, position = vector(99, 0, 0) })
      elseif tick % 7 == 4 then
        other.sim.world:remove("far")
      end
      Roamer.tick(plain, 2)
      Roamer.tick(other, 2)
      assert(plain:saveState() == other:saveState(), "tick " .. tick)
    end
    local early = onFloor()
    assert(onFloor().sim:spawn({ id = "late" }):saveState() == early.sim:spawn({ id = "a" }):saveState())
  end)

  it("does not show the order of keys, or whether a whole number is an integer", function()
    local first, second = onFloor(), onFloor()
    for i = 1, 40 do
      first:modeData("game")["key" .. i], first:modeData("game")[i] = i, i
      second:modeData("game")["key" .. 41 - i], second:modeData("game")[41 - i] = 41.0 - i, 41.0 - i
    end
    assert(first:saveState() == second:saveState())
  end)

  it("has the zeros that LuaJIT gives in Lua 5.4 too", function()
    local hero = onFloor()
    hero:addVelocity(vector(-1, 3, -1))
    hero.sim:tick()
    hero.state.motion.x, hero.state.motion.z = 0.0, 0.0
    while not hero.grounded do
      hero.sim:tick()
    end
    assert.equal(-math.huge, 1 / hero.state.knockback.x)
  end)

  it("holds any plain data bit for bit, whole and as a difference", function()
    local from, hero, long = onFloor(), onFloor(), {}
    for i = 1, 5000 do
      long[i] = math.sqrt(i)
    end
    local deep = {}
    for _ = 1, 55 do
      deep = { deep }
    end
    long[1] = deep
    local big = rawget(math, "maxinteger") or 2 ^ 63
    local values = { 0, 1 / -math.huge, 0.1, -7, 5e-324, 1e308, math.huge, big, "", "a\0b", "x", true, false, {}, long }
    for i, value in ipairs(values) do
      local base = from:saveState()
      from:setModeData("game", { value = value, [i % 3 == 0] = { [0.5] = value }, [i] = i })
      hero:setModeData("game", nil)
      hero:loadState(from:saveState(base), base)
      assert.equal(from.sim:hash(), hero.sim:hash())
      assert.equal(from:saveState(), hero:saveState()) -- The hash leaves out the sign of a zero.
    end
    from:setModeData("game", { value = 0 / 0 })
    hero:loadState(from:saveState())
    assert.is_true(hero:modeData("game").value ~= hero:modeData("game").value)
  end)

  if mathType then
    it("gives Lua 5.4 floats and integers as the library, or the script's present data, has them", function()
      local from, hero = onFloor(), onFloor()
      from:addMove({ velocity = vector(1, 0, 0), duration = 1 })
      from:setModeData("game", { count = 3, fuel = 2.0, x = 1.0 })
      hero:setModeData("game", { fuel = 0.5 })
      hero:loadState(from:saveState())
      local state, data = hero.state, hero:modeData("game")
      local move = state.moves.list[1]
      local shown = { state.yaw, move.duration, move.id, state.movesAdded, data.count, data.fuel, data.x }
      assert.equal("0.0 1.0 1 1 3 2.0 1.0", table.concat(shown, " "))
    end)
  end

  it("names the path of what is not plain data, and has a limit", function()
    local hero, loop, long = onFloor({ id = "hero" }), {}, {}
    loop.again = loop
    for i = 1, 20000 do
      long[i] = i
    end
    local cases = {
      ["hero.state.modeData.game.bad: expected plain data, got function"] = print,
      ["game.bad: expected plain data, got a table with a metatable"] = hero,
      ["game.bad: expected keys that are"] = { [{}] = 1 },
      ["contains itself"] = loop,
      ["too much data"] = long,
    }
    for message, value in pairs(cases) do
      hero:modeData("game").bad = value
      refuses(function()
        hero:saveState()
      end, message)
    end
  end)
end)

describe("a walker's difference after three ticks", function()
  local function hills()
    local heights = {}
    for i = 0, 40 * 40 - 1 do
      heights[i + 1] = math.sin(i % 40 * 0.4) * math.cos(math.floor(i / 40) * 0.3) - 1
    end
    local vertices, indices = {}, {}
    for i, height in ipairs(heights) do
      table.move({ (i - 1) % 40 * 1.5 - 30, height, math.floor((i - 1) / 40) * 1.5 - 30 }, 1, 3, 3 * i - 2, vertices)
      if i % 40 ~= 0 and i <= 39 * 40 then
        table.move({ i, i + 40, i + 1, i + 1, i + 40, i + 41 }, 1, 6, #indices + 1, indices)
      end
    end
    return Character.among({ { id = "hills", shape = "mesh", vertices = vertices, indices = indices } })
  end

  local cases = { ["a floor"] = { onFloor, 96 }, hills = { hills, 128 }, ["a turning ferry"] = { onFerry, 160 } }
  for name, case in pairs(cases) do
    it(("is exact and averages at most %d bytes while it looks about on %s"):format(case[2], name), function()
      local hero, copy, total = case[1](), case[1](), 0
      hero.input:setMove(0.3, 0.9)
      for update = 1, 100 do
        local base = hero:saveState()
        for _ = 1, 3 do
          hero.input:look(0.73, math.sin(update / 9))
          hero.sim:tick()
        end
        local difference = hero:saveState(base)
        copy:loadState(difference, base)
        assert(copy:saveState() == hero:saveState())
        total = total + #difference
      end
      Expect.atMost("the mean", total / 100, case[2])
    end)
  end
end)

describe("loadState", function()
  local hero, base, whole, difference

  before_each(function()
    local from = walker()
    hero, base = onFloor(), from:saveState()
    wait(from, 0.05)
    whole, difference = from:saveState(), from:saveState(base)
  end)

  it("takes a whole state whatever the base", function()
    hero:loadState(whole, "unused")
    assert(hero:saveState() == whole)
  end)

  it("refuses a base that is missing, wrong, damaged or a difference", function()
    assertRefused(hero, difference, nil, "bytes: it is a difference, and needs the base")
    assertRefused(hero, difference, whole, "bytes: it is a difference from another base")
    assertRefused(hero, difference, base:sub(1, -2), "base: it is truncated or damaged")
    assertRefused(hero, difference, difference, "base: expected a whole state")
    assertRefused(hero, difference, 5, "base: expected a string")
    refuses(function()
      hero:saveState(difference)
    end, "base: expected a whole state")
  end)

  it("refuses every shorter string, and every change of a byte", function()
    for _, bytes in ipairs({ whole, difference }) do
      for i = 1, #bytes do
        assertRefused(hero, bytes:sub(1, i - 1), base, "truncated")
        local other = string.char((bytes:byte(i) + 1) % 256)
        assertRefused(hero, bytes:sub(1, i - 1) .. other .. bytes:sub(i + 1), base, "bytes: ")
      end
      assertRefused(hero, bytes .. "\0", base, "damaged")
    end
  end)

  it("refuses what is foreign", function()
    assertRefused(hero, nil, nil, "bytes: expected a string")
    assertRefused(hero, hero.sim:snapshot(), nil, "expected a string from saveState")
    assertRefused(hero, walker().input:capture(), nil, "expected a string from saveState")
    assertRefused(hero, whole:sub(1, 1) .. "\2" .. whole:sub(3), nil, "newer version")
    assertRefused(hero, walker({ tickRate = 30 }):saveState(), nil, "its tick rate is 30, and the simulation's is 60")
  end)

  it("refuses a state that this simulation could not run", function()
    local pin, up = vector(0, 0, 0), vector(0, 1, 0)
    local cases = {
      ['no mode "gliding"'] = { mode = "gliding" },
      ["state.position.x: expected a number from"] = { position = vector(1e9, 0, 0) },
      ["state.past.distance: expected a finite number"] = { past = { x = 0, y = 0, z = 0, facing = 0 } },
      ["state.eye: expected a number from"] = { eye = 1e6 },
      ["nobody stands on a wall"] = { ground = { x = 0, y = 0, z = 0, nx = 1, ny = 0, nz = 0 } },
      ["moves.list.1.displacement: expected a table"] = {
        moves = {
          list = { { mix = "add", turn = 0, duration = 1, elapsed = 0, displacement = 1 } },
          played = 0,
          velocity = pin,
        },
      },
      ["no capsule has a radius"] = { radius = 0 },
      ["modeData.swimming.rising: expected a number"] = { modeData = { swimming = { rising = "fast" } } },
      ["drop.id: expected a body's id"] = { drop = { id = "", point = pin, normal = up } },
      ["squeezes: expected a list"] = { squeezes = { [2] = { id = "a", point = pin, normal = up, depth = 0 } } },
      ["ride.rotation: expected a quaternion"] = {
        ride = { id = "floor", position = pin, velocity = pin, rotation = { x = 0, y = 0, z = 0, w = 0 } },
      },
    }
    for message, fields in pairs(cases) do
      local bytes = forged(hero, function(state)
        for key, value in pairs(fields) do
          state[key] = value
        end
      end)
      assertRefused(hero, bytes, nil, message)
    end
    local armed = forged(hero, function(state)
      state.input.held.fire = true
    end)
    assertRefused(hero, armed, nil, 'no action "fire"')
  end)

  it("leaves the data of a game's own mode alone, though it has a built-in one's name", function()
    hero.sim:addMode({ name = "dashing", update = function() end })
    hero:setModeData("dashing", { left = true })
    hero:loadState(hero:saveState())
    assert.is_true(hero:modeData("dashing").left)
  end)

  it("is refused inside a tick", function()
    hero:before("movement", function()
      hero:loadState(whole)
    end)
    assert.error_matches(function()
      hero.sim:tick()
    end, "cannot load a state")
  end)
end)

-- The samples are never made anew: other processes and releases hold such strings.
describe("version 1 of the format", function()
  local function sample(name)
    local file = assert(io.open("spec/internal/snapshot/" .. name, "rb"))
    local bytes = file:read("*a")
    file:close()
    return bytes
  end

  it("is read and written as its samples have it", function()
    local hero, base, difference = onFerry(), sample("version1.state"), sample("version1.difference")
    hero:loadState(base)
    assert(hero:saveState() == base)
    hero:loadState(difference, base)
    assert(hero:saveState(base) == difference)
    assert.same({ "airborne", 30, { name = "Ann", 1, 2.5 } }, { hero.mode, hero.pitch, hero:modeData("game") })
    Expect.near("time", hero.state.time, 1.05, 1e-9)
  end)

  it("has these words", function()
    assert.equal("a11904e7c82234aa", Native.hash(table.concat(WORDS, " ")))
  end)
end)
