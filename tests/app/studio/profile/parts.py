from PySide6.QtWidgets import QListWidget


def turn_to(studio, window, name):
    studio.click(studio.item(studio.find(QListWidget, "Columns", window), name))
