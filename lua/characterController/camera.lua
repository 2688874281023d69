--- Camera rigs for any renderer. They only read the character.
return {
  firstPerson = require("characterController.internal.camera.firstPerson").new,
  thirdPerson = require("characterController.internal.camera.thirdPerson").new,
}
