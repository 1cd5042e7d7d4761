"""Finding faces with YuNet, and describing them with SFace."""
