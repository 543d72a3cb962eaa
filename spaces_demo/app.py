"""What a Space runs. The Hub sets the address to listen on."""

from biodraft.spaces_demo.server import serve

if __name__ == "__main__":
    serve()
