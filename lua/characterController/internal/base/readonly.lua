--- Live, read-only views of tables.
local Check = require("characterController.internal.base.check")

local function refuse(view, key)
  Check.fail("%s is read-only: %s", Check.describe(key), getmetatable(view).advice)
end

local function iterate(view)
  return next, getmetatable(view).__index, nil
end

--- A view of `source`. `advice` tells someone who writes to it what to do instead.
---@generic T: table
---@param source T
---@param advice string
---@return T
return function(source, advice)
  return setmetatable({}, { __index = source, __newindex = refuse, __pairs = iterate, advice = advice })
end
