variable "instance_id" { type = string }

resource "aws_eip" "public" {
  domain = "vpc"
}

resource "aws_eip_association" "public" {
  allocation_id = aws_eip.public.id
  instance_id   = var.instance_id
}
