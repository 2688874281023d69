--- The `sheet` command.
local Files = require("characterController.internal.base.files")
local Rig = require("characterController.internal.sheet.rig")
local Sheet = require("characterController.sheet")

---@param text string
---@return number?
---@return string? problem
local function toTickRate(text)
  local rate = tonumber(text)
  if rate and rate >= Rig.MIN_TICK_RATE and rate <= Rig.MAX_TICK_RATE then
    return rate
  end
  return nil,
    ("--tick-rate: expected a number from %d to %d, got %s"):format(Rig.MIN_TICK_RATE, Rig.MAX_TICK_RATE, text)
end

---@type Command
return {
  summary = "Measure what a tuning can do, and draw its jump arcs.",
  configure = function(parser)
    parser:argument("tuning", "A tuning script, or a preset's name.")
    parser:option("--svg", "Where the arcs go. By default NAME.sheet.svg, in the current folder."):argname("<file>")
    parser:option("--tick-rate", "Ticks a second.", "60"):argname("<rate>"):convert(toTickRate)
  end,
  run = function(options)
    local name = options.tuning:match("[^/\\]*$"):gsub("%.lua$", "")
    local path = options.svg or name .. ".sheet.svg"
    if path == options.tuning or path:find("%.lua$") then
      error(("--svg: %s would replace a script"):format(path), 0)
    end
    local sheet = Sheet.measure(options.tuning, { tickRate = options.tick_rate })
    local title = ("%s at %g Hz"):format(name, sheet.tickRate)
    io.stdout:write(title, "\n\n", Sheet.toText(sheet))
    local written, problem = Files.replace(path, Sheet.toSvg(sheet, title))
    if not written then
      error(problem, 0)
    end
    io.stdout:write("\nJump arcs: ", path, "\n")
  end,
}
