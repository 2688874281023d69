--- Shows a movement sheet, as text and as a drawing.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Math = require("characterController.math")
local spellNumber = require("characterController.internal.base.files").spellNumber

local Report = {}

local function figure(value, unit, endless)
  if value == nil then
    return "-"
  end
  return value == math.huge and (endless or "unlimited")
    or (unit == "deg" and "%.1f %s" or "%.2f %s"):format(value, unit)
end

--- The function that gives a row's cells: the figure under each key, or its `field`.
local function across(...)
  local keys = { ... }
  return function(label, group, unit, field, endless)
    local row = { label }
    for index, key in ipairs(keys) do
      row[index + 1] = figure(field and group[key][field] or group[key], unit, endless)
    end
    return row
  end
end

--- A table for a terminal.
---@param sheet MovementSheet
---@return string
function Report.toText(sheet)
  Check.type("sheet.arcs", Check.type("sheet", sheet, "table").arcs, "table")
  local gaits, jumps = across("walk", "run", "crouch"), across("tapped", "held", "airJumps")
  local rows = {
    { "", "walk", "run", "crouch" },
    gaits("Top speed", sheet, "m/s", "speed"),
    gaits("Time to speed", sheet, "s", "timeToSpeed"),
    gaits("Stopping distance", sheet, "m", "stopDistance"),
    {},
    { "", "tapped", "held", "air jumps" },
    jumps("Jump height", sheet.jump, "m", "height"),
    jumps("Air time", sheet.jump, "s", "airTime"),
    {},
    { "", "walk", "run", "coyote", "abilities" },
    across("walk", "run", "coyote", "abilities")("Widest gap", sheet.gap, "m"),
    {},
    { "", "step", "jump", "mantle", "abilities" },
    across("step", "jump", "mantle", "abilities")("Highest ledge", sheet.ledge, "m"),
    {},
    { "", "standing", "crouching" },
    across("standing", "crouching")("Lowest tunnel", sheet.tunnel, "m", nil, "none"),
    {},
    across("walk")("Steepest slope", sheet.slope, "deg"),
    {},
    { "", "jump", "air jumps" },
    across("jump", "airJumps")("Highest one-way", sheet.oneWay, "m"),
    {},
    { "", "walk", "crouch" },
    across("walk", "crouch")("Deepest drop", sheet.drop, "m"),
    {},
    { "", "run", "jump" },
    across("run", "jump")("Rise off a ramp", sheet.ramp, "m"),
    {},
    across("crouchJump")("Crouch-jump ledge", sheet.ledge, "m"),
    across("turnTime")("Half turn", sheet, "s"),
  }
  local lines = {}
  for number, row in ipairs(rows) do
    for index, text in ipairs(row) do
      row[index] = (index == 1 and "%-17s" or " %11s"):format(text)
    end
    lines[number] = table.concat(row)
  end
  return table.concat(lines, "\n") .. "\n"
end

local WIDTH, TALLEST, MARGIN, HEADER, LINE = 900, 480, 56, 56, 22
-- Told apart by the colour-blind too.
local COLOURS = { "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#444444" }
local ESCAPES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }

---@param x number
---@param y number
---@return string x
---@return string y
local function coordinates(x, y)
  return spellNumber(x, "%.1f"), spellNumber(y, "%.1f")
end

local function label(x, y, anchor, text, size)
  text = text:gsub("%c", " "):gsub("[&<>]", ESCAPES)
  x, y = coordinates(x, y)
  return ('<text x="%s" y="%s" text-anchor="%s" font-size="%d">%s</text>'):format(x, y, anchor, size or 13, text)
end

local function line(x1, y1, x2, y2, colour, width)
  x1, y1 = coordinates(x1, y1)
  x2, y2 = coordinates(x2, y2)
  local format = '<line x1="%s" y1="%s" x2="%s" y2="%s" stroke="%s" stroke-width="%d"/>'
  return format:format(x1, y1, x2, y2, colour, width)
end

--- The least round spacing that is no finer than `least`.
local function spacing(least)
  local power = Math.pow(10, math.floor(Math.log(least, 10)))
  return power * (least <= power and 1 or least <= 2 * power and 2 or least <= 5 * power and 5 or 10)
end

--- The grid that holds every arc, in whole cells, and the pixels to a metre.
local function layOut(arcs)
  local left, right, bottom, top = 0, 1, 0, 0.5
  for _, arc in ipairs(arcs) do
    for _, point in ipairs(arc.points) do
      left, right = math.min(left, point.x), math.max(right, point.x)
      bottom, top = math.min(bottom, point.y), math.max(top, point.y)
    end
  end
  local step = spacing(math.max((right - left) / 18, (top - bottom) / 10))
  local grid = { step = step, left = math.floor(left / step + 0.01), right = math.ceil(right / step) }
  grid.bottom, grid.top = math.floor(bottom / step + 0.01), math.ceil(top / step + 0.01)
  local cell = math.min((WIDTH - 2 * MARGIN) / (grid.right - grid.left), TALLEST / (grid.top - grid.bottom))
  function grid.place(x, y)
    return MARGIN + (x / step - grid.left) * cell, HEADER + (grid.top - y / step) * cell
  end
  return grid
end

--- Returns the pixel row of its lower edge.
local function drawGrid(parts, grid)
  local step = grid.step
  local left, top = grid.place(grid.left * step, grid.top * step)
  local right, bottom = grid.place(grid.right * step, grid.bottom * step)
  for column = grid.left, grid.right do
    local x = grid.place(column * step, 0)
    parts[#parts + 1] = line(x, top, x, bottom, "#dddddd", 1)
    parts[#parts + 1] = label(x, bottom + 18, "middle", spellNumber(column * step, "%g"))
  end
  for row = grid.bottom, grid.top do
    local _, y = grid.place(0, row * step)
    parts[#parts + 1] = line(left, y, right, y, row == 0 and "#888888" or "#dddddd", row == 0 and 2 or 1)
    parts[#parts + 1] = label(left - 8, y + 4, "end", spellNumber(row * step, "%g"))
  end
  return bottom
end

local function drawArc(parts, grid, arc, colour, legendY)
  local points, peak = {}, 0
  for index, point in ipairs(arc.points) do
    points[index], peak = ("%s,%s"):format(coordinates(grid.place(point.x, point.y))), math.max(peak, point.y)
  end
  local format = '<polyline points="%s" fill="none" stroke="%s" stroke-width="2.5" stroke-linejoin="round"/>'
  parts[#parts + 1] = format:format(table.concat(points, " "), colour)
  parts[#parts + 1] = line(MARGIN, legendY - 4, MARGIN + 24, legendY - 4, colour, 3)
  local height, reach = spellNumber(peak, "%.2f"), spellNumber(arc.points[#arc.points].x, "%.2f")
  local text = ("%s: %s m high, ends at %s m"):format(arc.name, height, reach)
  parts[#parts + 1] = label(MARGIN + 32, legendY, "start", text)
end

--- The jump arcs, to one scale on both axes.
---@param sheet MovementSheet
---@param title? string
---@return string
function Report.toSvg(sheet, title)
  local arcs = Check.type("sheet.arcs", Check.type("sheet", sheet, "table").arcs, "table")
  title = Check.type("title", Check.default(title, "Jump arcs"), "string")
  local grid, parts = layOut(arcs), { "", '<rect width="100%" height="100%" fill="white"/>' }
  parts[#parts + 1] = label(MARGIN, 32, "start", title, 18)
  local y = drawGrid(parts, grid) + 2 * LINE
  local caption = arcs[1] and "The path of the feet, in metres from the edge or the take-off." or "No jump lands."
  parts[#parts + 1] = label(MARGIN, y, "start", caption)
  for index, arc in ipairs(arcs) do
    drawArc(parts, grid, arc, COLOURS[(index - 1) % #COLOURS + 1], y + index * LINE)
  end
  local height = math.ceil(y + (#arcs + 1) * LINE)
  local root = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d" font-family="%s">'
  parts[1] = root:format(WIDTH, height, WIDTH, height, "sans-serif")
  return table.concat(parts, "\n") .. "\n</svg>\n"
end

return Report
