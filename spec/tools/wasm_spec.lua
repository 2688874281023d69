local Shell = require("spec.fixtures.shell")

if os.getenv("CC_TARGET") ~= "wasm" then
  return
end

local WITHOUT_THREADS, WITH_THREADS = "lua5.4", "CC_WASM_THREADS=3 lua5.4-threads"

--- Returns what a script prints. One that hangs is ended.
local function printed(lua, script, rest)
  local folder, remove = Shell.folder({ ["main.lua"] = script, ["chunk.obj"] = "v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n" })
  local run = Shell.run(("cd %s && timeout 200 env %s main.lua %s"):format(folder, lua, rest or ""))
  remove()
  assert.same({ 0, "" }, { run.status, run.errors })
  return run.output
end

describe("on the web", function()
  it("a crowd gives one result with no threads, enough of them and too few", function()
    local script = [[
      local cc = require("characterController")
      local world = cc.World.new()
      world:add({ shape = "box", size = { x = 99, y = 1, z = 99 }, position = { x = 0, y = -0.5, z = 0 } })
      local crowd = cc.Crowd.new({ world = world, threads = tonumber(arg[1]) })
      for i = 1, 200 do
        crowd:add(i % 20, 0, i / 20)
        crowd:setMoveInput(i, 5 - i % 20 / 2, 0, i % 3 - 1)
      end
      for _ = 1, 30 do
        crowd:step(1 / 60)
      end
      io.write(crowd:save())]]
    local alone = printed(WITHOUT_THREADS, script, "1")
    assert.matches("^ccCrowd", alone)
    assert.equal(alone, printed(WITHOUT_THREADS, script, "4"))
    assert.equal(alone, printed(WITH_THREADS, script, "4"))
    assert.equal(alone, printed(WITH_THREADS, script, "40"))
  end)

  for name, lua in pairs({ ["without threads"] = WITHOUT_THREADS, ["with threads"] = WITH_THREADS }) do
    it("more shapes than there are workers load while the game never yields, " .. name, function()
      local script = [[
        local cc = require("characterController")
        local world, chunks = cc.World.new(), {}
        for i = 1, 8 do
          chunks[i] = cc.Shape.start({ shape = "mesh", file = "chunk.obj" })
        end
        repeat
        until chunks[1]:isReady()
        for i, chunk in ipairs(chunks) do
          world:add({ shape = chunk, position = { x = 0, y = i, z = 0 } })
        end
        print(world:raycast({ x = 1, y = 10, z = 1 }, { x = 0, y = -1, z = 0 }, 9).distance)]]
      assert.equal("2.0\n", printed(lua, script))
    end)

    it("a slow reader gets all of the output, " .. name, function()
      assert.equal("1000000\n", printed(lua, 'io.write(("x"):rep(1e6))', "| (sleep 1; wc -c)"))
    end)
  end

  it("memory grows, and a lack of it is an error", function()
    local script = 'print(#("12345678"):rep(1 << 23), pcall(string.rep, "x", (1 << 31) - 1000))'
    assert.equal("67108864\tfalse\tnot enough memory\n", printed(WITHOUT_THREADS, script))
  end)

  it("two programs that start together tell their worlds apart", function()
    local script = [[
      local cc = require("characterController")
      print(("%q"):format(require("characterController.native").getLineage(cc.World.new())))]]
    local stopped = "NODE_OPTIONS=--require=./stopped.js "
    local folder, remove = Shell.folder({
      ["main.lua"] = script,
      ["stopped.js"] = "globalThis.performance = { timeOrigin: 1e12, now: () => 0 };",
    })
    finally(remove)
    local command = ("cd %s && %s%s main.lua"):format(folder, stopped, WITHOUT_THREADS)
    assert.not_equal(Shell.run(command).output, Shell.run(command).output)
  end)

  it("the example loads its level, and walks to the wall", function()
    local run = Shell.run([[cd build/wasm/examples/web && node -e '
      const game = require("./game.js")();
      const frame = game.cwrap("play_frame", "string", ["number", "number", "number", "boolean"]);
      let text = game.cwrap("start_game", "string", [])();
      if (!text) for (let i = 0; i < 180; i++) text = frame(1 / 60, 0, 1, false);
      console.log(text)']])
    assert.same({ "grounded at 0.0 0.0 -7.7\n", "" }, { run.output, run.errors })
  end)
end)
