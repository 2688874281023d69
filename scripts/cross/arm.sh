# Linux on 64-bit Arm, in QEMU.

TARGET_PACKAGES=(g++-aarch64-linux-gnu qemu-user)
