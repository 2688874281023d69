local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Garbage = require("spec.fixtures.garbage")
local Tables = require("spec.fixtures.tables")
local Velocity = require("characterController.movement.velocity")
local World = require("characterController.world")
local Worlds = require("spec.fixtures.worlds")

local vector, block, with, refusesAtCall = Character.vector, Bodies.block, Tables.with, Character.refusesAtCall
local DT = 0.02

--- The arguments for a character that stands at the origin and walks along +x at 5 m/s.
local function arguments(changes)
  local standing = { pos = vector(0, 0, 0), vel = vector(0, 0, 0), config = {}, state = { grounded = true }, dt = DT }
  standing.moveInput = { x = 5, z = 0 }
  return with(standing, changes)
end

local function unpacked(a)
  return a.pos, a.vel, a.moveInput, a.config, a.state, a.dt, a.selfId
end

local function tick(changes)
  local dx, dy, dz, vx, vy, vz, ground, wall, ceiling = Velocity.resolve(unpacked(arguments(changes)))
  return { delta = vector(dx, dy, dz), velocity = vector(vx, vy, vz), ground = ground, wall = wall, ceiling = ceiling }
end

describe("Velocity.resolve", function()
  local world
  before_each(function()
    world = Worlds.activeFloor()
  end)
  after_each(function()
    world:close()
  end)

  it("is a C function with nine results", function()
    assert.equal("C", debug.getinfo(Velocity.resolve, "S").what)
    assert.equal(9, select("#", Velocity.resolve(unpacked(arguments()))))
    local result = tick({ moveInput = { x = 5, z = -2 } })
    Expect.vector(result.delta, vector(0.1, 0, -0.04))
    Expect.vector(result.velocity, vector(5, 0, -2))
    assert.equal("floor", result.ground.id)
    assert.same({}, { result.wall, result.ceiling, result.ground._sliding })
  end)

  it("changes no argument and repeats itself bit for bit", function()
    world:add(block("wall", { 0.35, 0, -10 }, { 1, 3, 10 }))
    local given = arguments()
    local first = tick(given)
    tick({ pos = vector(-3, 2, 1) })
    local second = tick(given)
    assert.same(arguments(), given)
    assert.same({ first.delta, first.velocity }, { second.delta, second.velocity })
    assert.same(first.wall:toTable(), second.wall:toTable())
  end)

  it("reports walls and ceilings", function()
    world:add(block("wall", { 0.3, 0, -10 }, { 1, 3, 10 }))
    world:add(block("roof", { -5, 1.85, -10 }, { 0.3, 3, 10 }))
    assert.is_true(tick().wall._blocked)
    assert.is_nil(tick({ moveInput = { x = 5, z = 5 } }).wall._blocked)
    assert.equal("roof", tick({ vel = vector(0, 8, 0), moveInput = { x = 0, z = 0 } }).ceiling.id)
  end)

  it("reads the config afresh, through __index too, and skips other keys", function()
    local config = setmetatable({ walkSpeed = "any" }, { __index = { gravity = 10 } })
    local falling = { pos = vector(0, 5, 0), state = {}, config = config }
    assert.near(-10 * DT, tick(falling).velocity.y, 1e-6)
    for _, gravity in ipairs({ 5, -5, vector(0, -5, 0) }) do
      config.gravity = gravity
      assert.near(-5 * DT, tick(falling).velocity.y, 1e-6)
    end
  end)

  it("takes any value that has x, y and z", function()
    assert.near(0.1, tick({ pos = Tables.watched(vector(0, 0, 0), os.clock) }).delta.x, 1e-5)
  end)

  it("uses state.world before the active world", function()
    local empty = World.new()
    assert.is_nil(tick({ state = { grounded = true, world = empty } }).ground)
    empty:activate()
    assert.is_nil(tick().ground)
    assert.equal("floor", tick({ state = { grounded = true, world = world } }).ground.id)
  end)

  it("filters by selfId, ignore, mask and group", function()
    world:add(block("gate", { 0.3, 0, -10 }, { 1, 3, 10 }, { group = 2, mask = 4 }))
    assert.equal("gate", tick({ selfId = "nobody", config = { ignore = { nobody = true } } }).wall.id)
    assert.is_nil(tick({ selfId = "gate", config = { group = -1, mask = -1 } }).wall)
    for _, config in ipairs({ { ignore = { gate = true } }, { mask = 1 }, { group = 1 } }) do
      local result = tick({ config = config })
      assert.is_nil(result.wall)
      assert.equal("floor", result.ground.id)
    end
  end)

  it("takes group and mask from the selfId body unless the config has them", function()
    world:add(block("gate", { 0.3, 0, -10 }, { 1, 3, 10 }, { group = 2, mask = 4 }))
    world:add(Bodies.ball({ id = "me", group = 1, mask = 1 }))
    assert.is_nil(tick({ selfId = "me", config = { mask = 3 } }).wall)
    assert.is_nil(tick({ selfId = "me", config = { group = 4 } }).wall)
    assert.equal("gate", tick({ selfId = "me", config = { group = 4, mask = 3 } }).wall.id)
  end)

  for message, changes in pairs({
    ["pos: expected a vector with x, y and z, got 3"] = { pos = 3 },
    ["pos.y: expected a finite number, got nil"] = { pos = { x = 0, z = 0 } },
    ["pos.x: expected a number from"] = { pos = vector(1e9, 0, 0) },
    ['vel.x: expected a finite number, got "1"'] = { vel = vector("1", 0, 0) },
    ["moveInput.z: expected a finite number, got -inf"] = { moveInput = { x = 0, z = -math.huge } },
    ["config: expected a table, got false"] = { config = false },
    ["config.stepHeight: expected a finite number, got nan"] = { config = { stepHeight = 0 / 0 } },
    ["radius: expected"] = { config = { radius = 0 } },
    ['config.gravity: expected a finite number or a vector, got "20"'] = { config = { gravity = "20" } },
    ["config.gravity.x: expected a finite number, got nil"] = { config = { gravity = { y = -9 } } },
    ["config.mask: expected an integer of 32 bits, got true"] = { config = { mask = true } },
    ["config.ignore: expected a set of ids"] = { config = { ignore = "floor" } },
    ["state: expected a table, got true"] = { state = true },
    ["state.grounded: expected true or false, got 0"] = { state = { grounded = 0 } },
    ["state.world: expected a world, got userdata"] = { state = { world = io.stdout } },
    ["dt: expected"] = { dt = -0.1 },
    ["selfId: expected a string or nil, got 1"] = { selfId = 1 },
  }) do
    it("refuses with " .. message, function()
      refusesAtCall(function()
        Velocity.resolve(unpacked(arguments(changes)))
      end, message)
    end)
  end

  it("notices when reading an argument closes the world", function()
    local state = Tables.watched({ world = world }, function()
      world:close()
    end)
    refusesAtCall(function()
      Velocity.resolve(unpacked(arguments({ state = state })))
    end, "got a closed one")
  end)

  it("gives whole hits when a finalizer closes the world in the middle of a call", function()
    world:add(block("wall", { 0.3, 0, -10 }, { 1, 3, 10 }))
    local pos, vel, moveInput, config, state = unpacked(arguments())
    collectgarbage()
    Garbage.onCollection(function()
      world:close()
    end)
    -- Hits are all that this loop allocates, so the finalizer runs while one is made.
    local ground, wall
    repeat
      ground, wall = select(7, Velocity.resolve(pos, vel, moveInput, config, state, DT))
    until world:isClosed()
    assert.same({ "floor", "wall" }, { ground.id, wall.id })
  end)
end)
