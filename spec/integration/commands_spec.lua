local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Garbage = require("spec.fixtures.garbage")
local Random = require("spec.fuzz.random")
local Recordings = require("spec.fixtures.recordings")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local vector = Character.vector

local SEEDS = tonumber(os.getenv("SOAK_SEEDS") or 3)
local ACTIONS = { "jump", "run", "crouch", "dash", "traverse", "fly", "ascend" }

--- A hero on a wide disc that turns by `spin` degrees a second.
local function rider(spin, tuning, tickRate)
  local world = Worlds.of({ Bodies.floor(200, { motion = "kinematic" }) })
  world:setVelocity("floor", vector(0, 0, 0), vector(0, spin, 0))
  return cc.Simulation.new({ world = world, rewind = 1, tickRate = tickRate }):spawn({ id = "hero", tuning = tuning })
end

local function play(random, input)
  if random:chance(0.2) then
    input[random:pick({ "setMove", "setWorldMove" })](input, random:between(-1.5, 1.5), random:between(-1.5, 1.5))
  end
  if random:chance(0.5) then
    input:look(random:between(-1, 1) ^ 9 * 500, random:between(-20, 20))
  end
  for _ = 1, random:chance(0.3) and random:integer(1, 12) or 0 do
    input[random:pick({ "press", "release", "consume" })](input, random:chance(0.5) and "jump" or random:pick(ACTIONS))
  end
end

--- Runs a tick on both ends, which must agree before and after it. Returns its command.
local function step(client, server)
  local command = client.input:capture()
  server.input:apply(command)
  assert(client:saveState() == server:saveState(), "the states differ before the tick")
  client.sim:tick()
  server.sim:tick()
  assert(client.sim:hash() == server.sim:hash(), "the states differ after the tick")
  return command
end

local function tap(input, action)
  input:press(action)
  input:release(action)
end

describe("a command", function()
  it("gives both ends the same state, whatever the player does", function()
    for seed = 1, SEEDS do
      local tuning, rate = { facing = seed % 2 == 0 and "move" or "view" }, Character.RATES[seed % 3 + 1]
      local random, client, server = Random.new(seed), rider(33, tuning, rate), rider(33, tuning, rate)
      for _ = 1, 300 do
        play(random, client.input)
        local first, state = client.input:capture(), client:saveState()
        assert(#first == 12 and client.input:capture() == first and client:saveState() == state)
        assert(step(client, server) == first)
      end
    end
  end)

  it("leaves no trace of a turn that it rounds away", function()
    local client, server = rider(0), rider(0)
    client.input:look(0.001)
    step(client, server)
    client.input:look(360)
    step(client, server)
  end)

  it("keeps round moves and angles exact, and aims to a 360th of a degree", function()
    local hero = rider(0)
    for _, case in ipairs({ { 0, 0, 0, 0 }, { 0, 1, 90, 90 }, { -1, 0, 22.5, -90 }, { 0.6, -0.8, 359.9, 0.25 } }) do
      hero.input:setMove(case[1], case[2])
      hero.input:setLook(case[3], case[4])
      hero.input:capture()
      local right, forward = hero.input:getMove()
      assert.same(case, { right, forward, hero.yaw, hero.pitch })
    end
    hero.input:setLook(-3600 - 12.3456, 45.6789)
    hero.input:capture()
    Expect.near("the yaw", hero.yaw, 360 - 12.3456, 1 / 360)
    Expect.near("the pitch", hero.pitch, 45.6789, 1 / 360)
    hero.input:setLook(1e300)
    assert.equal(hero.input:capture(), hero.input:capture())
  end)

  it("spins nothing when the yaw wraps", function()
    for _, facing in ipairs({ "view", "move" }) do
      local hero = rider(0, { facing = facing })
      hero.input:setMove(0, 1)
      for tick = 1, 10 do
        hero.input:look(tick < 4 and 1 or -1)
        hero.input:capture()
        hero.sim:advance(tick == 1 and 1.5 / 60 or 1 / 60)
        Expect.near("the turn rate", math.abs(hero.stats.turnRate), 60, 1e-3)
        Expect.near("the drawn yaw", hero:renderLook(), hero.yaw, 1e-9)
        Expect.near("the drawn facing", (hero:renderFacing() - hero.yaw + 180) % 360, 180, 1)
      end
      assert.equal(356, hero.yaw)
    end
  end)

  it("loses no slow turn, of a mouse or of a platform", function()
    local hero, carried = rider(0), rider(0.06)
    for _ = 1, 200 do
      hero.input:look(0.001, -0.001)
      for _, character in ipairs({ hero, carried }) do
        character.input:capture()
        character.sim:tick()
      end
    end
    Expect.near("the yaw", hero.yaw, 0.2, 0.003)
    Expect.near("the pitch", hero.pitch, -0.2, 0.003)
    Expect.near("the rider's yaw", carried.yaw, 0.2, 0.005)
  end)

  it("holds a game's and a mode's actions, in whatever order they were declared", function()
    local _, client = Recordings.flat({ actions = { "use", "fire" } })
    local _, server = Recordings.flat({ actions = { "fire", "aim", "use" } })
    client.sim:addMode({ name = "aiming", update = function() end, actions = { "aim" } })
    client.input:press("aim")
    tap(client.input, "use")
    assert.equal(16, #step(client, server))
    local input = server.input
    assert.same({ true, false, true }, { input:isDown("aim"), input:isDown("fire"), input:wasPressed("use") })
  end)

  it("makes no garbage when it is applied", function()
    local input = rider(0).input
    input:press("run")
    local command = input:capture()
    assert.equal(
      0,
      Garbage.perCall(function()
        input:apply(command)
      end, 2, 20)
    )
  end)
end)

describe("a server that repeats the last command for a lost one", function()
  --- Each item of the script is a tick: "+" presses, "-" releases, and "!" loses the command. Gives the presses seen.
  local function presses(script)
    local client, server, last, seen = rider(0), rider(0), nil, ""
    for _, tick in ipairs(script) do
      for deed in tick:gmatch("[+-]") do
        client.input[deed == "+" and "press" or "release"](client.input, "traverse")
      end
      local command = client.input:capture()
      last = tick:find("!") and last or command
      server.input:apply(last)
      client.sim:tick()
      server.sim:tick()
      seen = seen .. (server.input:wasPressed("traverse") and "x" or ".")
    end
    return seen
  end

  it("makes no press twice", function()
    assert.equal("x...", presses({ "+", "!", "!", "" }))
    assert.equal("x..", presses({ "+-", "!", "" }))
    assert.equal("xx..", presses({ "+", "-+", "!", "" }))
    assert.equal("xxx..", presses({ "+-+-+", "!", "!", "!", "" }))
  end)

  it("tells a second press from a repeat", function()
    assert.equal("xxxx", presses({ "+-", "+-", "+-", "+-" }))
    assert.equal("x.x", presses({ "+", "-!", "+" }))
    assert.equal("x.......x", presses({ "+-", "!", "!", "!", "!", "!", "!", "!", "-+" }))
  end)

  it("still presses a button whose press was lost, if it is held", function()
    assert.equal("..x.", presses({ "", "+!", "", "" }))
  end)
end)

describe("stored commands", function()
  it("give a replay what the server computed, repeats included", function()
    local random, client, server, commands = Random.new(5), rider(40), rider(40), {}
    local snapshot, state
    for tick = 1, 50 do
      play(random, client.input)
      tap(client.input, "jump")
      local command = client.input:capture()
      commands[tick] = tick % 3 == 0 and commands[tick - 1] or command
      server.input:apply(commands[tick])
      client.sim:tick()
      server.sim:tick()
      if tick == 20 then
        snapshot, state = server.sim:snapshot(), server:saveState()
      end
    end
    local function apply(tick)
      client.input:apply(commands[tick])
    end
    client:loadState(state)
    client:resimulate(30, apply)
    assert.equal(server:saveState(), client:saveState())
    client.sim:restore(snapshot)
    client.sim:resimulate(30, apply)
    assert.equal(server.sim:hash(), client.sim:hash())
  end)
end)

describe("capturing", function()
  local function turn(hero)
    hero.input:look(0.0021, 0.0013)
    return hero.input:capture()
  end

  it("gives the same again after a restore, and in a prediction", function()
    local hero, other = rider(0), rider(0)
    hero.input:setMove(0, 1)
    turn(hero)
    other.sim:restore(hero.sim:snapshot())
    local predicted = hero:predict(0.5, turn)
    for _ = 1, 30 do
      assert.equal(turn(hero), turn(other))
      hero.sim:tick()
      other.sim:tick()
    end
    Expect.vector(predicted.position, hero.position, 0)
  end)

  it("and applying are recorded", function()
    local random, client, server = Random.new(9), rider(25), rider(25)
    local recorders = { [client] = cc.Recording.record(client.sim), [server] = cc.Recording.record(server.sim) }
    for _ = 1, 100 do
      play(random, client.input)
      step(client, server)
    end
    tap(client.input, "jump")
    step(client, server)
    for hero, recorder in pairs(recorders) do
      Recordings.replayExactly(recorder:stop(), hero.sim)
    end
  end)
end)

describe("a mapper", function()
  local client, server, mapper

  before_each(function()
    client, server = rider(0), rider(0)
    mapper = cc.Input.new({ character = client })
  end)

  it("turns by its stick before the capture, and once a tick", function()
    mapper:padAxis(1, "rightx", -1)
    for _ = 1, 10 do
      client.input:capture()
      step(client, server)
    end
    assert.equal(30, server.yaw)
    client.sim:advance(1.5 / 60)
    Expect.near("the drawn yaw", client:renderLook(), 31.5, 1e-9)
  end)

  it("puts what is held now into the first command after a correction", function()
    mapper:padAxis(1, "leftx", 0.777)
    local state, command = server:saveState(), step(client, server)
    mapper:key("lshift", true)
    client:loadState(state)
    client:resimulate(1, function()
      client.input:apply(command)
    end)
    step(client, server)
    assert.is_true(server.input:isDown("run"))
  end)

  it("adds nothing to a replay that the game runs itself, and is heard again after it", function()
    local snapshot = client.sim:snapshot()
    mapper:key("w", true)
    local command = step(client, server)
    mapper:key("w", false)
    mapper:padAxis(1, "rightx", 1)
    client.sim:restore(snapshot)
    client.input:apply(command)
    client.sim:tick()
    assert.equal(server.sim:hash(), client.sim:hash())
    step(client, server)
    assert.same({ 357, 0, 0 }, { server.yaw, server.input:getMove() })
  end)
end)
