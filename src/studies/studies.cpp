// Makes the folder a library.
