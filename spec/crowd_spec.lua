local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Garbage = require("spec.fixtures.garbage")
local Shell = require("spec.fixtures.shell")
local Tables = require("spec.fixtures.tables")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local DT, vector = 1 / 60, Character.vector

describe("a crowd", function()
  local world, crowd

  local function run(ticks)
    for _ = 1, ticks do
      crowd:step(DT)
    end
  end

  before_each(function()
    world = Worlds.activeFloor()
    crowd = cc.Crowd.new({ threads = 2 })
    assert.same({ 1, 2 }, { crowd:add(-1, 0, 0), crowd:add(1, 0, 0) })
  end)

  after_each(function()
    crowd:close()
    world:close()
  end)

  it("moves a character as Velocity.resolve does", function()
    local dx, dy, dz, vx, vy, vz = cc.Velocity.resolve(vector(1, 0, 0), vector(1, 2, 3), vector(4, 0, 5), {}, {}, DT)
    crowd:setVelocity(2, 1, 2, 3)
    crowd:setMoveInput(2, 4, 0, 5)
    run(1)
    assert.same({ 1 + dx, dy, dz }, { crowd:getPosition(2) })
    assert.same({ vx, vy, vz }, { crowd:getVelocity(2) })
    assert.same({ true, false }, crowd:getGrounded())
  end)

  it("blocks until told not to", function()
    crowd:setMoveInput(1, 5, 0, 0)
    run(60)
    assert.near(0.4, crowd:getPosition(1), 1e-3)
    assert.same({ true, false, true, false }, { crowd:getFlags(1) })
    crowd:setBlocking(false)
    run(60)
    assert.near(5.4, crowd:getPosition(1), 1e-3)
  end)

  for _, dt in ipairs({ DT, 0.25 }) do
    it(("stops one that falls off the world at its edge, in steps of %.2f s"):format(dt), function()
      crowd:setPosition(2, 500, -999000, 0)
      crowd:setVelocity(2, 0, -6300, 0)
      crowd:setMoveInput(1, 1, 0, 0)
      for _ = 1, 2 / dt do
        crowd:step(dt)
      end
      assert.same({ 500, -1e6, 0 }, { crowd:getPosition(2) })
      assert.same({ 0, 0, 0 }, { crowd:getVelocity(2) })
      assert.near(1, crowd:getPosition(1), 0.25)
    end)
  end

  it("keeps those that part at the edge of the world inside it", function()
    crowd:setPositions({ 1e6, 0, -1e6, 1e6, 0, -1e6 })
    run(30)
    for _, coordinate in ipairs(crowd:getPositions()) do
      assert.is_true(math.abs(coordinate) <= 1e6)
    end
  end)

  for _, scene in ipairs({ { "in the open", 100 }, { "in a corner", 30 } }) do
    for _, rate in ipairs(Character.RATES) do
      it(("parts %d on one spot %s within two seconds at %d Hz"):format(scene[2], scene[1], rate), function()
        if scene[1] == "in a corner" then
          world:add(Bodies.block(nil, { -1.3, 0, -20 }, { -0.3, 3, 20 }))
          world:add(Bodies.block(nil, { -20, 0, -1.3 }, { 20, 3, -0.3 }))
        end
        crowd:resize(0)
        crowd:resize(scene[2])
        for _ = 1, 2 * rate do
          crowd:step(1 / rate)
        end
        for i = 1, #crowd do
          local x, y, z = crowd:getPosition(i)
          assert.near(0, y, 1e-3)
          for j = 1, i - 1 do
            local otherX, _, otherZ = crowd:getPosition(j)
            assert.is_true(math.sqrt((x - otherX) ^ 2 + (z - otherZ) ^ 2) > 0.599)
          end
        end
      end)
    end
  end

  it("jumps from the ground only, which a teleport leaves", function()
    run(1)
    crowd:setPosition(2, 3, 0, 0)
    assert.same({ true, false }, { crowd:jump(1, 7), crowd:jump(2, 7) })
    run(21)
    assert.near(1.225, select(2, crowd:getPosition(1)), 1e-3)
  end)

  it("blocks and jumps along the config's up", function()
    world:add(Bodies.block("wall", { -3, -10, -10 }, { -2, 10, 10 }))
    crowd:setConfig(cc.Velocity.newConfig({ up = vector(1, 0, 0) }))
    crowd:setPositions({ -2, 3, 0, -2, 6, 0 })
    crowd:setMoveInput(1, 0, 5, 0)
    run(60)
    assert.near(5.4, select(2, crowd:getPosition(1)), 1e-3)
    crowd:jump(2, 7)
    assert.near(7, crowd:getVelocity(2), 1e-9)
  end)

  it("follows edits to its config's filter", function()
    local config = {}
    crowd:setConfig(config)
    config.ignore = { floor = true }
    run(30)
    assert.near(-2.5, select(2, crowd:getPosition(1)), 1e-3)
  end)

  it("fills a gap with its last character, and grows with fresh ones", function()
    crowd:setMoveInputs({ 1, 2, 3, 4, 5, 6 })
    assert.equal(2, crowd:remove(1))
    assert.same({ 1, 0, 0 }, crowd:getPositions({ 9, 9, 9, 9, 9, 9 }))
    crowd:resize(2)
    assert.same({ 4, 5, 6, 0, 0, 0 }, crowd:getMoveInputs())
    assert.is_nil(crowd:remove(2))
    assert.same({ 1, 1 }, { #crowd, crowd:count() })
  end)

  it("makes no garbage", function()
    local list = crowd:getPositions()
    local function frame()
      crowd:setMoveInputs(crowd:getVelocities(list))
      crowd:setVelocity(1, crowd:getMoveInput(2))
      crowd:jump(1, 3)
      crowd:getFlags(1)
      crowd:step(DT)
    end
    assert.equal(0, Garbage.perCall(frame, 1, 100))
  end)

  it("keeps its world alive", function()
    crowd = cc.Crowd.new({ world = Worlds.activeFloor() })
    world:activate()
    collectgarbage()
    crowd:add(0, 0, 0)
    run(1)
    assert.is_true((crowd:getFlags(1)))
  end)

  it("ends its threads when it is collected #threads", function()
    local function threads()
      collectgarbage()
      return tonumber(Shell.run("cat /proc/$PPID/status").output:match("Threads:%s*(%d+)")) -- Right in Wine too.
    end
    local before = threads()
    if not before then
      return pending("needs /proc")
    end
    local kept = { cc.Crowd.new({ threads = 41 }) }
    assert.near(before + 40, threads(), 10) -- The kernel lists a joined thread a moment longer.
    table.remove(kept)
    assert.near(before, threads(), 10)
  end)

  for what, message in pairs({ world = "expected an open world", crowd = "expected an open crowd" }) do
    it("survives its " .. what .. " closing while the config is read", function()
      local config = {}
      crowd:setConfig(config)
      config.gravity = Tables.watched(vector(0, -9, 0), function()
        (what == "world" and world or crowd):close()
      end)
      Character.refusesAtCall(function()
        crowd:step(DT)
      end, message)
    end)
  end

  for message, call in pairs({
    ["index: expected an integer from 1 to 2, got 3"] = { "getPosition", 3 },
    ["index: expected an integer from 1 to 2, got nil"] = { "remove" },
    ["z: expected a number from -1000000 to 1000000, got nil"] = { "setPosition", 1, 5, 5 },
    ["x: expected a number from"] = { "add", 0 / 0, 0, 0 },
    ["count: expected an integer from 0 to 1000000, got -1"] = { "resize", -1 },
    ["positions: expected 6 numbers, three for each character, got 3"] = { "setPositions", { 1, 2, 3 } },
    ["positions[6]: expected a number from"] = { "setPositions", { 1, 2, 3, 4, 5, "6" } },
    ["into: expected a table"] = { "getPositions", 1 },
    ["speed: expected a number from 0"] = { "jump", 1, -1 },
    ["config.radius: expected"] = { "setConfig", { radius = -1 } },
    ["character 1: vel, moveInput, dt: expected at most 1000 m"] = { "step", 100 },
  }) do
    it("refuses with " .. message, function()
      Character.refusesAtCall(function()
        crowd[call[1]](crowd, table.unpack(call, 2))
      end, message)
      assert.same({ -1, 0, 0, 1, 0, 0 }, crowd:getPositions())
    end)
  end

  for message, options in pairs({
    ["options.threads: expected an integer from 1 to 256, got 0"] = { threads = 0 },
    ["options.world: expected a world"] = { world = {} },
    ["options.blocking: expected"] = { blocking = 1 },
    ["threads"] = { thread = 1 },
  }) do
    it("is not made with " .. message, function()
      Character.refusesAtCall(function()
        cc.Crowd.new(options)
      end, message)
    end)
  end
end)
