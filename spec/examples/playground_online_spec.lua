local Netcode = require("spec.fixtures.netcode")
local Playground = require("spec.fixtures.playground")
local Shell = require("spec.fixtures.shell")
local Window = require("spec.fixtures.window")

describe("the playground as a client #lua54", function()
  Playground.install(setup, teardown)

  local match, game, player

  local function play(frames)
    for _ = 1, frames do
      match:step()
      Playground.play(game, 1)
    end
  end

  local function join(conditions)
    match = Netcode.match()
    local client
    client, player = match:join(conditions)
    table.remove(match.peers) -- The playground updates it from here on.
    local options =
      { join = 1234, controls = Playground.FOLDER .. "/live/controls.lua", camera = "third", distance = 5 }
    game = require("online").new(client, options)
    require("game.commands").listen(game)
  end

  --- Another player, who stands where the server puts it.
  local function addPlayer(x, z)
    local client = match:add()
    play(15)
    local hero = match.server.sim:get(client.hero.id)
    hero:teleport({ x = x, y = 0, z = z })
    play(30)
    return client, hero
  end

  local function tap(key)
    game.mapper:key(key, true)
    game.mapper:key(key, false)
  end

  local function panel()
    local shown = {}
    for _, row in ipairs(require("draw.panel").rows(game)) do
      shown[row[1] or ""] = row[2] or true
    end
    return shown
  end

  local function helpOf(shownGame)
    local names = {}
    for index, action in ipairs(require("draw.help").actions(shownGame)) do
      names[index] = action[1]
    end
    return table.concat(names, " ")
  end

  it("moves the server's character by keys, mouse and pad, with no correction", function()
    join({ latency = 0.05 })
    play(30)
    local start, corrections = game.hero:renderPosition(), game.client.stats.corrections
    game.mapper:key("w", true)
    play(30)
    game.mapper:key("w", false)
    tap("v")
    game.mapper:mouseMotion(900, 0)
    game.mapper:padAxis(0, "lefty", -1)
    play(30)
    game.mapper:padAxis(0, "lefty", 0)
    play(30)
    assert.is_true(game.cameras:isFirstPerson())
    assert.is_near(start.z - 2.5, player.hero.position.z, 0.5)
    assert.is_near(start.x + 2.5, player.hero.position.x, 0.5)
    assert.are.same(player.hero.position, game.hero.position)
    assert.are.equal(corrections, game.client.stats.corrections)
  end)

  it("ignores the keys that would bend time, move the hero or tune it", function()
    join()
    play(10)
    local start, ticks, tuning = game.hero:renderPosition(), game.sim.ticks, game.hero.tuning.jumpHeight
    for key in ("p n m r tab backspace t 0 1 2 3 4 f9 f10 g q e f"):gmatch("%S+") do
      tap(key)
      play(2)
    end
    assert.is_near(ticks + 36, game.sim.ticks, 2)
    assert.are.same({ start, tuning }, { game.hero:renderPosition(), game.hero.tuning.jumpHeight })
    assert.are.equal(0, game.client.stats.corrections)
  end)

  it("lists only the keys that work, as a game of one's own does", function()
    join()
    assert.are.equal("move jump run crouch fire rocket camera zoom debug panel help screenshot leave", helpOf(game))
    assert.matches(
      "^move jump run crouch dash traverse fly thrust roll .* pause .* preset4$",
      helpOf(Playground.start())
    )
  end)

  it("tells of players who come and go, and gives them no part in the level", function()
    join()
    local bodies, other = #game.course.bodies, addPlayer(5, 5)
    assert.are.equal("2", panel().Players)
    assert.is_true(panel()["player02 joined"])
    assert.are.equal(bodies, #require("online.arena").new(game.client).bodies)
    other:leave()
    play(20)
    assert.are.equal("1", panel().Players)
    assert.is_true(panel()["player02 left"])
  end)

  it("makes another player's figure walk and crouch, and stand still on the moving ferry", function()
    join({ latency = 0.05 })
    local other, hero = addPlayer(5, 5)
    local proxy = game.sim:get(hero.id)
    local function widestStep(frames)
      local widest = 0
      for _ = 1, frames do
        play(1)
        local bones = game.cast:bonesOf(proxy)
        local left, right = bones.leftFoot.position, bones.rightFoot.position
        widest = math.max(widest, math.sqrt((left.x - right.x) ^ 2 + (left.z - right.z) ^ 2))
      end
      return widest
    end
    other.hero.input:setMove(0, 1)
    assert.is_true(widestStep(60) > 0.7)
    other.hero.input:setMove(0, 0)
    other.hero.input:press("crouch")
    play(40)
    assert.is_true(game.cast:bonesOf(proxy).head.position.y < 1)

    other.hero.input:release("crouch")
    local deck = match.server.sim.world:getTransform("ferry")
    hero:teleport({ x = deck.x + 2, y = 0, z = deck.z })
    play(330 - match.server.sim.ticks)
    local before = proxy.position.z
    assert.is_true(widestStep(30) < 0.45) -- Poses come rounded, so it shifts its feet a little.
    assert.is_true(proxy.position.z < before - 1)
  end)

  it("aims where the server's shot goes, and tells of a hit once", function()
    join({ latency = 0.05 })
    local feet = game.hero.position
    local _, victim = addPlayer(feet.x, feet.z - 6)
    assert.are.equal(victim.id, game.aim.target)
    local aimed = game.aim.point
    game.mapper:mouseButton("left", true)
    play(22)
    local shot = game.client.scene.shots[1].to
    assert.is_true((shot.x - aimed.x) ^ 2 + (shot.y - aimed.y) ^ 2 + (shot.z - aimed.z) ^ 2 < 0.1 ^ 2)
    assert.are.same({ true, { [victim.id] = true } }, { game.aim.confirmed, game.aim.struck })
    game.mapper:mouseMotion(300, 0)
    play(40)
    assert.are.same({ false, {} }, { game.aim.confirmed, game.aim.struck })
    assert.is_nil(game.aim.target)
    assert.are.equal("1", panel().Hits)
    assert.is_true(panel()["you hit player02"])
  end)

  it("is thrown by a rocket at its feet, and counts the correction", function()
    join({ latency = 0.05 })
    game.mapper:mouseMotion(0, 900)
    game.mapper:mouseButton("right", true)
    play(35)
    assert.is_true(game.hero.position.y > 1)
    assert.are.equal("1", panel().Corrections)
  end)

  it("keeps the held keys and every turn of the mouse through corrections", function()
    join({ latency = 0.05 })
    game.mapper:key("w", true)
    for frame = 1, 60 do
      game.mapper:mouseMotion(10, -2)
      if frame % 10 == 0 then
        player.hero:addVelocity({ x = 2, y = 0, z = 0 })
      end
      play(1)
      local yaw, pitch = game.hero:renderLook()
      assert.is_near(0, (yaw + frame + 180) % 360 - 180, 0.2)
      assert.is_near(0.2 * frame, pitch, 0.2)
    end
    assert.is_true(game.client.stats.corrections >= 4)
    assert.are.same({ 0, 1 }, { player.hero.input:getMove() })
  end)

  it("measures the connection over the last seconds", function()
    local conditions = { latency = 0.1, loss = 0.2 }
    join(conditions)
    assert.are.equal("-", panel().Loss)
    local before = game.client.stats.bytesReceived
    play(300)
    assert.is_near(20, tonumber(panel().Loss:match("%d+")), 10)
    assert.is_near(200, tonumber(panel()["Round trip"]:match("%d+")), 20)
    assert.is_near((game.client.stats.bytesReceived - before) / 5000, tonumber(panel().Received:match("%S+")), 0.2)
    conditions.loss = 0
    play(400)
    assert.are.equal("0%", panel().Loss)
    conditions.loss = 1
    play(200)
    assert.is_near(50, tonumber(panel().Loss:match("%d+")), 10)
  end)

  it("does not take slow frames for loss", function()
    join()
    for _ = 1, 12 do
      match:step(10)
      game:update(10 / 60)
    end
    assert.are.equal("0%", panel().Loss)
  end)
end)

describe("./dev run --join #lua54 #native", function()
  local case = Window.caseRunner(it, pending)
  local JOINED = Shell.quote(require("lfs").currentdir() .. "/spec/fixtures/playground_joined.lua")
  local folder, remove

  before_each(function()
    folder, remove = Shell.folder({ ["hidden/socket.lua"] = "error(\"module 'socket' not found\")" })
  end)

  after_each(function()
    remove()
  end)

  local function host(command, variables)
    return Shell.run(
      ("cd %s && %s SDL_VIDEODRIVER=offscreen playground-host %s"):format(folder, variables or "", command)
    )
  end

  local function run(scenario, options)
    Shell.write(folder .. "/scenario.lua", scenario)
    return host(("%s scenario.lua --size 320x180 %s"):format(JOINED, options or ""))
  end

  local function isTeal(r, g, b)
    return g > 1.8 * r and b > 1.6 * r and g >= b
  end

  local function isFiery(r, g, b)
    return g > 200 and r > b + 80
  end

  case("draws the others, shots and rockets, and leaves when the window is closed", function()
    local result = run(
      [[return { bots = 1, frameTicks = 10, script = function(stage)
        local function tap(key) stage.send("key", key, true) stage.send("key", key, false) end
        local function showBotAt(x, z)
          local feet = stage.server.sim:get("player02").position
          for _ = 1, 30 do
            stage.server.sim:get("player01"):teleport({ x = feet.x + x, y = 0, z = feet.z + z })
            stage.wait(1)
          end
          tap("f12") stage.wait(10)
        end
        stage.wait(40)
        showBotAt(0, 20)
        showBotAt(3, -1)
        stage.send("mouseButton", "left", true) stage.send("mouseButton", "left", false)
        stage.send("mouseMotion", 0, 150)
        for _, button in ipairs({ "left", "right" }) do
          stage.send("mouseButton", button, true)
          for _ = 1, 5 do tap("f12") stage.wait(10) end
        end
        stage.send("quit")
      end }]],
      "--no-panel"
    )
    assert.are.same({ 0, "" }, { result.status, result.errors })
    assert.are.equal("the server let in 2 and heard 1 leave\n", result.output)
    local function share(number, test)
      return Window.share(("%s/playground-%d.png"):format(folder, number), test)
    end
    assert.are.equal(0, share(1, isTeal))
    assert.is_true(share(2, isTeal) > 0.001)
    assert.are.equal(0, share(2, isFiery))
    local function fieriest(first, last)
      return first > last and 0 or math.max(share(first, isFiery), fieriest(first + 1, last))
    end
    assert.is_true(fieriest(3, 7) > 0, "no shot")
    assert.is_true(fieriest(8, 12) > 0.0005, "no blast")
  end)

  case("shows that the server has gone, and stays open", function()
    local result = run([[return { frameTicks = 10, script = function(stage)
      stage.wait(60)
      stage.server:close()
      stage.silent = true
      stage.wait(10)
      stage.send("key", "f12", true)
      stage.wait(10)
      stage.send("key", "escape", true)
    end }]])
    assert.matches("^The game on 127.0.0.1:%d+ has ended: the server has closed.\n$", result.errors)
    assert.is_true(Window.redShare(folder .. "/playground-1.png") > 0.03)
    assert.are.equal(0, result.status)
  end)

  case("fails a screenshot whose server falls silent", function()
    local scenario = "return { script = function(stage) stage.wait(60) stage.silent = true end }"
    local result = run(scenario, "--frames 1000 --screenshot a.png")
    assert.are.equal(1, result.status)
    assert.matches("has ended: the server does not answer", result.errors, 1, true)
  end)

  for reason, scenario in pairs({
    ["the server does not answer"] = "return { silent = true, frameTicks = 30 }",
    ["the server is full"] = "return { capacity = 1, bots = 1 }",
  }) do
    case("says that " .. reason, function()
      local result = run(scenario)
      assert.are.equal(1, result.status)
      assert.matches("^run: cannot join 127.0.0.1:%d+: " .. reason .. "\n$", result.errors)
    end)
  end

  case("can be closed while it waits for the server", function()
    local result = run('return { silent = true, script = function(stage) stage.send("quit") end }')
    assert.are.same({ 0, "" }, { result.status, result.errors })
  end)

  case("needs LuaSocket only to join", function()
    local taken = require("examples.netcode.udp").listen(0)
    finally(function()
      taken:close()
    end)
    local main, without = Playground.FOLDER .. "/main.lua --size 64x64 --frames 1", 'LUA_PATH="hidden/?.lua;$LUA_PATH"'
    assert.are.equal(0, host(main, without).status)
    local result = host(main .. " --join " .. taken.port, without)
    assert.are.equal(1, result.status)
    assert.matches("^run: the network needs LuaSocket", result.errors)
  end)

  for options, message in pairs({
    ["--join 0"] = "--join: expected a whole number from 1 to 65535",
    ["--loss 101"] = "--loss: expected a number from 0 to 100",
    ["--preset arena"] = "--preset cannot be used with --join",
    ["--tuning feel.lua"] = "--tuning cannot be used with --join",
    ["yard.obj"] = "--join plays the server's level",
  }) do
    case("refuses " .. options, function()
      local result = run("return {}", options)
      assert.are.equal(1, result.status)
      assert.matches(message, result.errors, 1, true)
    end)
  end

  case("refuses a bad network without a server", function()
    assert.matches("--latency needs --join", host(Playground.FOLDER .. "/main.lua --latency 50").errors, 1, true)
  end)
end)
