--- The keys, as they are bound now: one line of them, or all on a card.
local host = require("host")
local Card = require("draw.card")
local Commands = require("game.commands")
local Panel = require("draw.panel")

local Help = { LINE_HEIGHT = 26 }

local WIDTH, MARGIN = 250, 12

local NAMES = {
  ["key:lshift"] = "Shift",
  ["key:lctrl"] = "Ctrl",
  ["mouse:left"] = "LMB",
  ["mouse:right"] = "RMB",
  ["pad:leftxy"] = "Stick",
  ["pad:leftstick"] = "L3",
  ["pad:rightstick"] = "R3",
  ["pad:leftshoulder"] = "LB",
  ["pad:rightshoulder"] = "RB",
  ["pad:triggerleft"] = "LT",
  ["pad:triggerright"] = "RT",
}

--- Each action, what it does, and whether it is on the line.
local ACTIONS = {
  { "move", "move", true },
  { "jump", "jump", true },
  { "run", "run", true },
  { "crouch", "crouch", true },
  { "fire", "shoot", true },
  { "rocket", "rocket", true },
  { "dash", "dash" },
  { "traverse", "traverse" },
  { "fly", "fly" },
  { "thrust", "jetpack" },
  { "roll", "roll" },
  { "pound", "ground pound" },
  { "grab", "grab a rope" },
  { "lunge", "lunge" },
  { "camera", "camera", true },
  { "zoom", "zoom" },
  { "respawn", "respawn", true },
  { "nextStation", "next station", true },
  { "previousStation", "previous station" },
  { "tour", "tour" },
  { "pause", "pause", true },
  { "step", "single step" },
  { "slow", "slow time" },
  { "debug", "debug lines", true },
  { "panel", "panel" },
  { "help", "all keys", true },
  { "record", "start or stop recording" },
  { "replay", "play the recording" },
  { "screenshot", "screenshot" },
  { "leave", "free the mouse, then quit" },
  { "tuningScript", "tuning script" },
}
for index, name in ipairs(Commands.PRESETS) do
  table.insert(ACTIONS, { "preset" .. index, name .. " preset" })
end

--- The ability that answers an action, which does nothing unless the tuning has that.
local ABILITIES = { dash = "dash", traverse = "mantle", fly = "fly" }

---@param game playground.Play
---@param action string
---@return boolean
local function works(game, action)
  if ABILITIES[action] then
    return game.hero.tuning[ABILITIES[action]] ~= nil
  end
  return action == "move" or action == "zoom" or game.hero.input:knows(action) or Commands.find(game, action) ~= nil
end

--- The rows of `ACTIONS` that do something in this game.
---@param game playground.Play
---@return table[]
function Help.actions(game)
  local working = {}
  for _, action in ipairs(ACTIONS) do
    working[#working + 1] = works(game, action[1]) and action or nil
  end
  return working
end

---@param control string
---@return string
local function nameOf(control)
  return NAMES[control] or (control:gsub("^.-:", ""):gsub("^%l", string.upper))
end

--- The action's first control on the device in use, or else on the keyboard.
---@param mapper InputMapper
---@param action string
---@return string?
local function controlOf(mapper, action)
  local known, bindings = pcall(mapper.getBindings, mapper, action, mapper:getScheme() or "keyboardMouse")
  local binding = known and (bindings[1] or mapper:getBindings(action)[1])
  if binding and binding.up then
    return nameOf(binding.up) .. nameOf(binding.left) .. nameOf(binding.down) .. nameOf(binding.right)
  end
  return binding and binding.control and nameOf(binding.control) or nil
end

---@param game playground.Play
---@param width number In points.
---@param unit number
function Help.card(game, width, unit)
  local columns, actions = { {}, {} }, Help.actions(game)
  for index, action in ipairs(actions) do
    table.insert(
      columns[index <= (#actions + 1) / 2 and 1 or 2],
      { action[2], controlOf(game.mapper, action[1]) or "-" }
    )
  end
  for index, rows in ipairs(columns) do
    Card.draw(rows, width - (3 - index) * (WIDTH + MARGIN), MARGIN, WIDTH, unit)
  end
end

---@param game playground.Play
---@param width number In points.
---@param height number
---@param unit number
function Help.line(game, width, height, unit)
  local size, top = Card.TEXT * unit, (height - Help.LINE_HEIGHT) * unit
  host.setColor(0.07, 0.09, 0.14, 0.75)
  host.rectangle(0, top, width * unit, Help.LINE_HEIGHT * unit)
  local x, y = MARGIN * unit, top + (Help.LINE_HEIGHT * unit - size) / 2
  local function put(control, meaning)
    host.setColor(table.unpack(Card.ACCENT))
    x = x + host.text(control .. " ", x, y, size)
    host.setColor(table.unpack(Card.BRIGHT))
    x = x + host.text(meaning, x, y, size) + 1.2 * size
  end
  put(game.mouseCaptured and "Mouse" or "Click", game.mouseCaptured and "look" or "to look")
  for _, action in ipairs(Help.actions(game)) do
    local control = action[3] and controlOf(game.mapper, action[1])
    if control then
      put(control, action[2])
    end
  end
end

--- The strips of the screen that the hint and the line of keys take, each as its left, top, width and height in pixels.
---@param width number In points.
---@param height number
---@param unit number
---@return number[] top, number[] foot
function Help.boxes(width, height, unit)
  local top = { 0, 0, width * unit, (MARGIN + Card.ROW + 2 * Card.PADDING) * unit }
  return top, { 0, (height - Help.LINE_HEIGHT) * unit, width * unit, Help.LINE_HEIGHT * unit }
end

--- What to do at a station, at the top of the screen, where it hides neither the hero nor the ground ahead.
---@param game playground.Play
---@param sign Sign
---@param width number In points.
---@param unit number
function Help.hint(game, sign, width, unit)
  local text = sign.hint:gsub("{(%a+)}", function(action)
    return controlOf(game.mapper, action) or action
  end)
  local room = host.textWidth(sign.text .. "   " .. text, Card.TEXT * unit) / unit + 2 * Card.PADDING
  local rows = { { sign.text, text, color = Card.ACCENT } }
  Card.draw(rows, math.max((width - room) / 2, Panel.MARGIN + Panel.WIDTH + MARGIN), MARGIN, room, unit)
end

return Help
