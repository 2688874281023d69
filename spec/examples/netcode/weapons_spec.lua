local Bot = require("examples.netcode.demo.bot")
local Expect = require("spec.fixtures.expect")
local Game = require("examples.netcode.game")
local Netcode = require("spec.fixtures.netcode")
local Protocol = require("examples.netcode.protocol")

local function chestOf(character)
  local feet = character.position
  return { x = feet.x, y = feet.y + 1, z = feet.z }
end

local function fire(client, action, point)
  Bot.lookAt(client.hero, point)
  client.hero.input:press(action)
  client.hero.input:release(action)
end

--- Two players, the second 6 m east of the first.
local function duel()
  local match = Netcode.match()
  local shooter, shooterPlayer = match:join({ latency = 0.1 })
  local target, targetPlayer = match:join({ latency = 0.1 })
  match:step(30)
  return match, shooter, target, targetPlayer, shooterPlayer
end

describe("a shot in the netcode example", function()
  --- The shooter aims at a runner as its client shows it. `claim` replaces what it says of how old that sight is.
  local function shootRunner(claim, aim)
    local match, shooter, target = duel()
    function match.tamper(packet)
      local kind, message, token = Protocol.decode(packet)
      if kind == "input" and claim then
        for _, command in ipairs(message.commands) do
          command.viewDelay = claim
        end
        return { token .. Protocol.encode(kind, message) }
      end
    end
    target.hero.input:setMove(0, -1)
    match:step(90)
    local point = chestOf(shooter.scene.proxies[2])
    if aim then
      point.z = target.hero.position.z - aim(shooter.prediction:tick() - target.prediction:tick())
    end
    fire(shooter, "fire", point)
    match:step(40)
    assert.equal(1, match.server.weapons.stats.shots)
    return match.server.weapons.stats.hits == 1, shooter, target
  end

  it("hits a runner where the shooter saw it, knocks it and is shown to both", function()
    local hit, shooter, target = shootRunner()
    assert.is_true(hit)
    assert.same({ 1, 1, 0 }, { target.stats.knocks, target.stats.corrections, shooter.stats.corrections })
    assert.same({ 1, 2 }, { shooter.scene.shots[1].shooter, target.scene.shots[1].victim })
  end)

  it("misses that runner without compensation", function()
    local hit, shooter = shootRunner(0)
    assert.is_false(hit)
    assert.is_nil(shooter.scene.shots[1].victim)
  end)

  it("goes back 0.6 s at most, whatever the client claims", function()
    local function behind(ticks)
      return function(ahead)
        return (ticks - ahead) * 5 / 60
      end
    end
    assert.is_false((shootRunner(60, behind(60))))
    assert.is_true((shootRunner(60, behind(36))))
  end)

  it("is stopped by scenery", function()
    local match, shooter, _, targetPlayer, shooterPlayer = duel()
    shooterPlayer.hero:teleport({ x = 9, y = 0, z = 0 })
    targetPlayer.hero:teleport({ x = 15, y = 0, z = 0 })
    match:step(40)
    fire(shooter, "fire", chestOf(shooter.scene.proxies[2]))
    match:step(40)
    assert.equal(0, match.server.weapons.stats.hits)
    Expect.near("where it ends", shooter.scene.shots[1].to.x, 11.25, 0.01)
  end)

  it("hits a fellow rider, who is shown in its place on the moving deck", function()
    local match, shooter, _, targetPlayer, shooterPlayer = duel()
    shooterPlayer.hero:teleport({ x = -3, y = 0, z = -36 })
    targetPlayer.hero:teleport({ x = 3, y = 0, z = -36 })
    match:step(350 - match.server.sim.ticks)
    assert.equal(1, shooter.stats.corrections) -- For the teleport, and none for the company.
    local tick = shooter.prediction:tick()
    Expect.vector(shooter.scene.proxies[2].position, (Game.carry({ x = 3, y = 0, z = -36 }, 0, tick)), 0.02)
    fire(shooter, "fire", chestOf(shooter.scene.proxies[2]))
    match:step(40)
    assert.equal(1, match.server.weapons.stats.hits)
  end)

  it("cannot come faster than the weapon reloads", function()
    local match, shooter = duel()
    match:step(24, function()
      fire(shooter, "fire", { x = 0, y = 50, z = 0 })
    end)
    match:step(30)
    assert.equal(2, match.server.weapons.stats.shots)
  end)
end)

describe("a rocket in the netcode example", function()
  it("is a body on every machine while it flies, and throws its victim, who corrects itself once", function()
    local match, shooter, target, targetPlayer = duel()
    local worlds, ticksThere = { match.server.sim.world, shooter.sim.world, target.sim.world }, { 0, 0, 0 }
    local highest, blasts = 0, 0
    fire(shooter, "rocket", chestOf(shooter.scene.proxies[2]))
    match:step(120, function()
      for index, world in ipairs(worlds) do
        ticksThere[index] = ticksThere[index] + (world:has("rocket1") and 1 or 0)
      end
      highest, blasts = math.max(highest, targetPlayer.hero.position.y), math.max(blasts, #shooter.scene.blasts)
    end)
    for _, ticks in ipairs(ticksThere) do
      Expect.near("ticks of flight", ticks, 5.7 / 25 * 60, 3)
    end
    Expect.atLeast("height", highest, 1)
    assert.same({ 1, 0 }, { blasts, #shooter.scene.blasts })
    assert.same({ 1, 1, 0 }, { target.stats.knocks, target.stats.corrections, shooter.stats.corrections })
    Expect.vector(shooter.scene.proxies[2].position, targetPlayer.hero.position, 0.02)
  end)

  it("outlives its owner, and ends in the sky", function()
    local match, shooter, target = duel()
    fire(shooter, "rocket", { x = 0, y = 50, z = 0 })
    match:step(40)
    shooter:leave()
    match:step(40)
    assert.is_true(target.sim.world:has("rocket1"))
    match:step(140)
    assert.same({ false, false }, { match.server.sim.world:has("rocket1"), target.sim.world:has("rocket1") })
  end)

  it("that throws a player off the level has it start again", function()
    local match, _, target, targetPlayer = duel()
    targetPlayer:knock({ x = 0, y = 12, z = -40 })
    match:step(200)
    Expect.vector(target.hero.position, Game.spawnPoint(2))
    assert.same({ 2, 2 }, { target.stats.knocks, target.stats.corrections })
  end)
end)
